import type { Answer, BudgetEvent, Decision } from './events.js';
import { medianGap, paceOf, recoveredAt, slowedDown, strikesAt } from './pace.js';
import { type HostState, LEASE_MS } from './state.js';
import { ask, askForRobots, grant, started, withJob } from './turns.js';
import { after503, afterServed, NONE_UNAVAILABLE } from './unavailable.js';

const MIN_PAUSE_MS = 1000;
const FIRST_BACKOFF_MS = 2000;
const MAX_BACKOFF_MS = 240_000;
const RETRY_BUDGET = 10;
const MS_TO_EARN_A_RETRY = 6000;

const NOTED: Decision = { kind: 'noted' };

/** The whole of the rate budget. A permit is only ever for now, since a future slot would ignore a later 429. */
export function transition(stored: HostState, event: BudgetEvent, now: number): [HostState, Decision] {
  const state = withoutLapsedLeases(stored, now);
  switch (event.type) {
    case 'ask':
      return ask(withJob(state, event.demand, now), event, now);
    case 'ask-for-robots':
      return askForRobots(state, now);
    case 'sent': {
      const leases = state.leases.map((lease) => (lease.id === event.id ? { ...lease, sent: true } : lease));
      return [{ ...state, leases, starts: started(state, now) }, NOTED];
    }
    case 'renew': {
      const until = now + LEASE_MS;
      const held = state.leases.find(({ id }) => id === event.id) ?? { id: event.id, sent: true };
      const leases = [...state.leases.filter(({ id }) => id !== event.id), { ...held, until }];
      return [{ ...withJob(state, event.demand, now), leases }, NOTED];
    }
    case 'release': {
      const isUncounted = event.used && state.leases.some(({ id, sent }) => id === event.id && !sent);
      const leases = state.leases.filter(({ id }) => id !== event.id);
      return answered(
        { ...state, leases, starts: isUncounted ? started(state, now) : state.starts },
        event.answer,
        now,
      );
    }
    case 'throttled':
      return [throttled(state, event, now), NOTED];
    case 'exhausted':
      return [paused(state, now + event.waitMs, event.reason), NOTED];
    case 'ask-to-retry': {
      const spent = Math.max(0, state.retries.spent - Math.max(0, now - state.retries.at) / MS_TO_EARN_A_RETRY) + 1;
      if (spent > RETRY_BUDGET) return [state, { kind: 'deny' }];
      return [{ ...state, retries: { spent, at: now } }, grant(state, 0)];
    }
  }
}

function withoutLapsedLeases(state: HostState, now: number): HostState {
  if (state.leases.every(({ until }) => until > now)) return state;
  // Its holder died before it could say so, but the request may have left at any time up to the lease's end.
  const unsent = state.leases.find(({ until, sent }) => until <= now && !sent);
  const starts = unsent ? started(state, unsent.until) : state.starts;
  return { ...state, starts, leases: state.leases.filter(({ until }) => until > now) };
}

/** A pause only ever lengthens. */
function paused(state: HostState, until: number, reason: string): HostState {
  return state.pause && state.pause.until >= until ? state : { ...state, pause: { until, reason } };
}

function throttled(
  state: HostState,
  { epoch, waitMs, reason }: BudgetEvent & { type: 'throttled' },
  now: number,
): HostState {
  const { slowdown } = state;
  const strikes = strikesAt(slowdown, now);
  const isNew = epoch >= state.epoch || !slowdown;
  const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** (isNew ? strikes : Math.max(0, strikes - 1)), MAX_BACKOFF_MS);
  const next = paused(state, now + (waitMs ? Math.max(waitMs, MIN_PAUSE_MS) : backoff), reason);
  const resumeAt = next.pause?.until ?? now;
  if (isNew) return { ...next, epoch: state.epoch + 1, slowdown: slowedDown(state, now, resumeAt) };

  // A later deadline for the same event moves the recovery with it.
  const shift = resumeAt - Math.min(state.pause?.until ?? resumeAt, resumeAt);
  return {
    ...next,
    slowdown: { ...slowdown, holdUntil: slowdown.holdUntil + shift, floorUntil: slowdown.floorUntil + shift },
  };
}

function answered(state: HostState, answer: Answer | undefined, now: number): [HostState, Decision] {
  if (answer && answer.status < 500) {
    const { unavailable = NONE_UNAVAILABLE, retries } = state;
    // The budget of resends spares a failing host. Those that a limit called for are given back.
    const owed = unavailable.pages.filter(({ page, isServed }) => page === answer.page && !isServed).length;
    const spent = Math.max(0, retries.spent - owed);
    return [{ ...state, unavailable: afterServed(unavailable, answer.page), retries: { ...retries, spent } }, NOTED];
  }
  if (answer?.status !== 503) return [state, NOTED];
  const [unavailable, remedy] = after503(state, answer.page, answer.epoch < state.epoch, now);
  if (remedy === 'nothing') return [{ ...state, unavailable }, NOTED];
  const resumeAt = now + MIN_PAUSE_MS;
  const slowdown = remedy === 'slow' ? slowedDown(state, now, resumeAt, medianGap) : state.slowdown;
  const next = paused(state, resumeAt, 'it answered 503 repeatedly');
  return [{ ...next, unavailable, slowdown, epoch: state.epoch + 1 }, { kind: 'paused' }];
}

/** Until when forgetting this state could let a request through too early. */
export function neededUntil(state: HostState, now: number): number {
  const nextStart = Math.max(state.starts.at(-1) ?? 0, state.lastRobotsAt) + paceOf(state, now).intervalMs;
  let end = Math.max(nextStart, state.pause?.until ?? 0, recoveredAt(state.slowdown));
  for (const { until } of state.leases) end = Math.max(end, until);
  for (const { until } of state.jobs) end = Math.max(end, until);
  return end;
}
