import { EventEmitter, once } from 'node:events';
import { onTestFinished } from 'vitest';
import { keepSchedule } from '../../dist/schedule/scheduler.js';
import { simulatedClock } from '../support/clock.js';
import { serve } from '../support/server.js';

export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
export const NIGHTLY = { cron: '0 3 * * *' };

/** The real scheduler, for a project with the `NIGHTLY` schedule, on a simulated clock. */
export function nightly(file, clock = simulatedClock('2026-01-01T12:00Z')) {
  const heard = new EventEmitter();
  const events = [];
  let [stopper, ended] = [];
  // A scheduler that stays silent for half a day has missed its time.
  const untilIdle = async () => {
    const from = events.length;
    const tick = new Promise((wake) => setTimeout(wake, 12 * HOUR));
    await clock.until(Promise.race([once(heard, 'waiting'), ended, tick]));
    return events.slice(from);
  };
  const scheduler = {
    clock,
    get isRunning() {
      return !stopper.signal.aborted;
    },
    /** These give the events up to its next wait. */
    start() {
      stopper = new AbortController();
      ended = keepSchedule(file, {
        signal: stopper.signal,
        onEvent(event) {
          events.push(event);
          if (event.event === 'waiting') heard.emit('waiting');
        },
      });
      return untilIdle();
    },
    async night() {
      if (!stopper) await scheduler.start();
      clock.pass(DAY - ((Date.now() - 3 * HOUR) % DAY));
      return scheduler.isRunning ? untilIdle() : scheduler.start();
    },
    /** Sets the machine's clock. */
    step(ms) {
      clock.step(ms);
      return untilIdle();
    },
    stop() {
      stopper?.abort();
      return ended;
    },
  };
  onTestFinished(() => stopper && clock.until(scheduler.stop()));
  return scheduler;
}

/** An endpoint that keeps the `calls` which it answered with 200. Set `status` to have it fail. */
export async function serveWebhook() {
  const hook = { calls: [], status: 200 };
  const { url } = await serve(async (request) => {
    const call = JSON.parse(Buffer.concat(await request.toArray()));
    if (hook.status === 200) hook.calls.push(call);
    return { status: hook.status };
  });
  return Object.assign(hook, { url: url('/') });
}
