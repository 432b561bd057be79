import type { Ask, Decision, Obstacle } from './events.js';
import { MAX_ABSENCE_MS, placeFor, placesKept, turnFor, withoutWaiter, withWaiter } from './line.js';
import { nextVisit, type Pace, paceOf } from './pace.js';
import { type Demand, type HostState, LEASE_MS } from './state.js';

const STARTS_KEPT = 16;
/** A job still binds the others this long after its next request was due. */
const JOB_LINGER_MS = 5000;
const MAX_JOB_INTERVAL_LINGER_MS = 60_000;
/** robots.txt keeps a gap from pages, but not a whole Crawl-delay: a delay of a day would leave no turn for any page. */
const MAX_ROBOTS_GAP_MS = 2000;

export const grant = ({ epoch }: HostState, intervalMs: number): Decision => ({ kind: 'grant', epoch, intervalMs });

export function started({ starts }: HostState, at: number): number[] {
  return [...starts.slice(1 - STARTS_KEPT), Math.max(at, starts.at(-1) ?? 0)];
}

export function withJob(
  state: HostState,
  { intervalMs, statedMs, concurrency }: Demand,
  now: number,
  askAt = now,
): HostState {
  const until =
    Math.max(askAt, now + Math.min(Math.max(intervalMs, statedMs), MAX_JOB_INTERVAL_LINGER_MS)) + JOB_LINGER_MS;
  const others = state.jobs.filter(
    (job) =>
      job.until > now &&
      (job.intervalMs !== intervalMs || job.statedMs !== statedMs || job.concurrency !== concurrency),
  );
  return { ...state, jobs: [...others, { intervalMs, statedMs, concurrency, until }] };
}

/** Clocks tick in whole milliseconds and networks jitter, so a gap is kept slightly long. */
const after = (start: number | undefined, gapMs: number): number =>
  start && gapMs > 0 ? start + gapMs + Math.min(Math.ceil(gapMs / 100), 10) + 1 : 0;

export function ask(state: HostState, event: Ask, now: number): [HostState, Decision] {
  const { id, demand, waiter } = event;
  const pace = paceOf(state, now);
  const { intervalMs } = pace;
  const obstacle = obstacleTo(event, state, pace, now);
  if (!obstacle) {
    const sent = intervalMs === 0;
    const leases = [...state.leases, { id, until: now + LEASE_MS, sent }];
    const starts = sent ? started(state, now) : state.starts;
    return [{ ...withoutWaiter(state, waiter?.id), leases, starts }, grant(state, intervalMs)];
  }
  const readyAt = obstacle.kind === 'busy' ? after(now, intervalMs) || now + 1 : obstacle.until;
  if (!waiter || (obstacle.kind === 'wait' && readyAt - now > waiter.maxWaitMs)) {
    return [state, { ...obstacle, askAt: readyAt }];
  }
  const waiting =
    obstacle.reason === 'concurrency'
      ? placeFor(state, waiter.id, intervalMs, now)
      : turnFor(state, waiter.id, readyAt, after(1, intervalMs), now);
  // One that waits for its Visit-time wants none of the turns before it.
  const next = obstacle.reason === 'visit-time' ? state : withWaiter(state, waiting, now);
  return [withJob(next, demand, now, waiting.askAt), { ...obstacle, askAt: waiting.askAt }];
}

function obstacleTo(
  { demand, jitter = 0, waiter }: Ask,
  state: HostState,
  { intervalMs, concurrency }: Pace,
  now: number,
): Obstacle | null {
  const spacedAt = Math.max(
    after(state.starts.at(-1), intervalMs),
    after(state.lastRobotsAt, Math.min(intervalMs, MAX_ROBOTS_GAP_MS)),
  );
  const pausedUntil = state.pause?.until ?? 0;
  const readyAt = Math.max(now, spacedAt, pausedUntil);
  const until = nextVisit(demand.visitTimes, readyAt);
  if (until > now) {
    const reason = until > readyAt ? 'visit-time' : pausedUntil > now ? 'pause' : 'interval';
    return { kind: 'wait', until, reason };
  }
  const jitteredAt = after(state.starts.at(-1), Math.ceil(intervalMs * (1 + jitter)));
  if (jitteredAt > now) return { kind: 'linger', until: jitteredAt, reason: 'interval' };
  if (state.leases.some(({ sent }) => !sent)) return { kind: 'busy', reason: 'interval' };
  const isFull = state.leases.length + placesKept(state, waiter?.id, now) >= concurrency;
  return isFull ? { kind: 'busy', reason: 'concurrency' } : null;
}

export function askForRobots(state: HostState, now: number): [HostState, Decision] {
  const { pause } = state;
  if (pause && pause.until > now) {
    return [
      state,
      { kind: 'wait', until: pause.until, reason: 'pause', askAt: Math.min(pause.until, now + MAX_ABSENCE_MS) },
    ];
  }
  const gap = Math.min(paceOf(state, now).intervalMs, MAX_ROBOTS_GAP_MS);
  // It waits for the last page only, and holds the next one back meanwhile, or a busy host would never leave it a turn.
  const until = after(state.starts.at(-1), gap);
  const next = { ...state, lastRobotsAt: now };
  return [next, until > now ? { kind: 'wait', until, reason: 'interval', askAt: until } : grant(state, gap)];
}
