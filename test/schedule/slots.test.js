import { expect, test } from 'vitest';
import { decide, slotAfter } from '../../dist/schedule/slots.js';

const HOUR = 3_600_000;

/** The times at which a scheduler that looks every `step` starts a run. */
function starts(schedule, from, to, step) {
  const times = [];
  for (let now = from, claim = null; now < to; now += step) {
    const decision = decide(schedule, claim, now);
    if (decision.isDue) times.push(now);
    ({ claim } = decision);
  }
  return times;
}

test.each([
  ['Europe/Paris', '30 2', '2026-03-29T01:00Z'],
  ['Europe/Paris', '30 2', '2026-10-25T01:00Z'],
  ['Europe/Paris', '0 2', '2026-10-25T01:00Z'],
  ['Europe/Paris', '0 3', '2026-03-29T01:00Z'],
  ['America/New_York', '0 2', '2026-03-08T07:00Z'],
  ['America/New_York', '30 1', '2026-11-01T06:00Z'],
  ['Australia/Lord_Howe', '45 1', '2026-04-04T15:00Z'],
  ['Australia/Lord_Howe', '15 2', '2026-10-03T15:30Z'],
  ['America/Santiago', '0 0', '2026-09-06T04:00Z'],
  ['America/Santiago', '30 23', '2026-04-05T03:00Z'],
])('in %s, a daily job at "%s" runs once when the clocks change at %s', (timezone, time, change) => {
  const at = Date.parse(change);
  const schedule = { cron: `${time} * * *`, timezone };
  const [first, ...others] = starts(schedule, at - 3 * HOUR, at + 3 * HOUR, HOUR / 12);
  expect([typeof first, others]).toEqual(['number', []]);
  // Whenever that run ends, the next is the following night's.
  for (let until = first; until < at + 3 * HOUR; until += HOUR / 6) {
    expect(decide(schedule, { schedule, until }, at + 20 * HOUR).isDue).toBe(false);
    expect(decide(schedule, { schedule, until }, at + 26 * HOUR).isDue).toBe(true);
  }
});

test.each(['2026-03-08T07:00Z', '2026-11-01T06:00Z'])('an hourly job keeps its pace across %s', (change) => {
  const at = Date.parse(change);
  const times = starts({ cron: '30 * * * *', timezone: 'America/New_York' }, at - 2 * HOUR, at + 2 * HOUR, HOUR / 12);
  expect(times.map((time) => (time - at) / HOUR)).toEqual([-1.5, -0.5, 0.5, 1.5]);
});

test('missed slots give one run; a first start, an edit and a clock set back give none', () => {
  const schedule = { cron: '0 3 * * *', timezone: 'UTC' };
  const now = Date.parse('2026-06-01T03:00Z');
  const first = decide(schedule, null, now);
  const late = decide(schedule, first.claim, now + 2000 * HOUR);
  expect([first.isDue, late.isDue]).toEqual([false, true]);
  expect(decide(schedule, late.claim, now + 2000 * HOUR + 1).isDue).toBe(false);
  expect(decide(schedule, late.claim, now + 1990 * HOUR)).toEqual({ isDue: false, claim: late.claim });
  expect(decide({ ...schedule, cron: '0 4 * * *' }, first.claim, now + 2 * HOUR).isDue).toBe(false);
});

test.each(['* * * * *', '0 3 * * *', '0 3 1 * *'])(
  '"%s" keeps its times after a clock that was ahead is corrected',
  (cron) => {
    const schedule = { cron, timezone: 'UTC' };
    const now = Date.parse('2026-06-20T12:00Z');
    const ahead = decide(schedule, { schedule, until: now }, now + 30 * 24 * HOUR);
    const corrected = decide(schedule, ahead.claim, now);
    expect(corrected.isDue).toBe(false);
    expect(decide(schedule, corrected.claim, slotAfter(schedule, now)).isDue).toBe(true);
  },
);
