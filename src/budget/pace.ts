import type { Demand, HostState, Slowdown } from './state.js';

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
/** After its hold, a slowed gap halves this often. */
const RECOVERY_HALF_LIFE_MS = MINUTE;
const HOLD_MS = MINUTE;
const FLOOR_MS_FOR_EACH_STRIKE = 10 * MINUTE;
/**
 * The floor is lifted gently, so that a hidden limit is met at its own pace. After a jump, the slow pace just before it
 * would pass for the refused one, and each floor would be slower than the last.
 */
const LIFTING_MS = 10 * MINUTE;
const LIFTING_HALF_LIFE_MS = 5 * MINUTE;
/** A little over 2, so that the new rate is under half however the old one is measured. */
const SLOWING = 2.2;
const MIN_SLOWED_MS = 20;
/** With no history to go by, a refused host is taken to have had this gap. */
const ASSUMED_GAP_MS = 500;
/** Slowing stops here, inside the default wait limit, unless the ordinary gap is itself that long. */
const MAX_SLOWED_MS = 4 * MINUTE;

export interface Pace {
  readonly intervalMs: number;
  readonly source: 'job' | 'robots.txt' | 'slowdown';
  readonly concurrency: number;
}

/** The strictest of what the running jobs ask, what the site states, and any slowdown. The latest job always counts. */
export function paceOf({ jobs, slowdown }: HostState, now: number): Pace {
  const binding = jobs.filter((job, index) => job.until > now || index === jobs.length - 1);
  const own = Math.max(0, ...binding.map((job) => job.intervalMs));
  const stated = Math.max(0, ...binding.map((job) => job.statedMs));
  const slowed = slowedGap(slowdown, now);
  const intervalMs = Math.max(own, stated, slowed);
  const source = slowed > Math.max(own, stated) ? 'slowdown' : stated > 0 && stated >= own ? 'robots.txt' : 'job';
  return { intervalMs, source, concurrency: Math.min(...binding.map((job) => job.concurrency)) };
}

/** When nothing is left of a slowdown. */
export const recoveredAt = (slowdown: Slowdown | null): number => (slowdown ? slowdown.floorUntil + LIFTING_MS : 0);

export const strikesAt = (slowdown: Slowdown | null, now: number): number =>
  slowdown && now < recoveredAt(slowdown) ? slowdown.strikes : 0;

function slowedGap(slowdown: Slowdown | null, now: number): number {
  if (!slowdown || now >= recoveredAt(slowdown)) return 0;
  const eased = slowdown.intervalMs / 2 ** (Math.max(0, now - slowdown.holdUntil) / RECOVERY_HALF_LIFE_MS);
  const floor = slowdown.floorMs / 2 ** (Math.max(0, now - slowdown.floorUntil) / LIFTING_HALF_LIFE_MS);
  return Math.ceil(Math.max(eased, floor));
}

const meanGap = (starts: readonly number[]): number =>
  ((starts.at(-1) as number) - (starts[0] as number)) / (starts.length - 1);

/** For starts among which are resends, whose delays are no part of the pace. */
export function medianGap(starts: readonly number[]): number {
  const gaps = starts.slice(1).map((start, index) => start - (starts[index] as number));
  return gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1] as number;
}

/** The slowdown after one more refusal: from the rate that was really being sent, which may be far below the permitted one. */
export function slowedDown(state: HostState, now: number, resumeAt: number, gapOf = meanGap): Slowdown {
  const permitted = paceOf(state, now).intervalMs;
  // An earlier 429's pause is no part of the pace, and would make each slowdown far deeper than the last.
  const since = Math.max(now - MINUTE, (state.slowdown && state.pause?.until) ?? 0);
  const recent = state.starts.filter((start) => start >= since);
  const observed = recent.length > 1 ? gapOf(recent) : ASSUMED_GAP_MS;
  const gap = Math.max(permitted, observed);
  const ordinary = paceOf({ ...state, slowdown: null }, now).intervalMs;
  const intervalMs = Math.ceil(
    Math.min(Math.max(gap * SLOWING, MIN_SLOWED_MS), Math.max(MAX_SLOWED_MS, ordinary * SLOWING, permitted)),
  );
  const strikes = strikesAt(state.slowdown, now) + 1;
  const holdUntil = Math.max(resumeAt, now + intervalMs) + Math.max(HOLD_MS, intervalMs * 2);
  const floorMs = Math.min(Math.ceil(gap * 1.25), intervalMs);
  return {
    intervalMs,
    holdUntil,
    floorMs,
    floorUntil: holdUntil + FLOOR_MS_FOR_EACH_STRIKE * Math.min(strikes, 6),
    strikes,
  };
}

/** `time` if a window is open then, or else when the next one opens. */
export function nextVisit(windows: Demand['visitTimes'], time: number): number {
  if (windows.length === 0) return time;
  const openings = windows.map(({ from, to }) => {
    const sinceOpening = (((time - from * MINUTE) % DAY) + DAY) % DAY;
    const length = ((to - from + 1440) % 1440 || 1440) * MINUTE;
    return sinceOpening < length ? time : time - sinceOpening + DAY;
  });
  return openings.reduce((a, b) => Math.min(a, b));
}
