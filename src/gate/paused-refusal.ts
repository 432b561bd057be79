import type { Wait } from '../budget/events.js';
import { paceOf } from '../budget/pace.js';
import type { Budget } from './host-budget.js';
import { Refusal, timeText } from './refusal.js';

const ASKERS = {
  job: 'a job on this store',
  'robots.txt': 'its robots.txt',
  slowdown: 'the slowdown after a 429 or 503',
};

export function pausedRefusal(url: URL, { until, reason }: Wait & { kind: 'wait' }, { state, now }: Budget): Refusal {
  const { intervalMs, source } = paceOf(state, now);
  const cause = {
    pause: state.pause?.reason,
    'visit-time': 'its robots.txt sets a Visit-time',
    interval: `${ASKERS[source]} asks for ${intervalMs / 1000} s between requests`,
  }[reason];
  return new Refusal('PAUSED', url, `${url.host} is paused until ${timeText(until)}: ${cause}. Try again then.`, {
    retryAt: until,
  });
}
