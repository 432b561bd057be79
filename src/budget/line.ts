import type { HostState, Waiter } from './state.js';

// Processes that wait for one host are told when to ask again, a turn apart, so that they need not poll. The line only
// advises: whoever asks when the host is ready may go, and so a waiter that has died holds nobody up.

/** Nobody is told to stay away for longer, since the pace may quicken meanwhile. */
export const MAX_ABSENCE_MS = 30_000;
/** A process that has waited this long for a place among the concurrent requests has the next one kept for it. */
const STARVED_MS = 1000;
const LATE_MS = 500;
const MIN_POLL_MS = 2;
const LONGEST_POLL_MS = { least: 100, most: 1000 };

function ahead({ line = [] }: HostState, id: string | undefined): readonly Waiter[] {
  const place = line.findIndex((waiter) => waiter.id === id);
  return place < 0 ? line : line.slice(0, place);
}

/** When to ask for the turn that comes at `readyAt`, or for the first after it that nobody ahead is waiting for. */
export function turnFor(state: HostState, id: string, readyAt: number, gapMs: number, now: number): Waiter {
  const last = Math.max(0, ...ahead(state, id).map(({ askAt }) => askAt));
  // With room for the request ahead to leave a little late.
  const turn = Math.max(readyAt, last + gapMs + Math.min(Math.ceil(gapMs / 50), 20));
  return { id, askAt: Math.min(turn, now + MAX_ABSENCE_MS) };
}

/** Nobody knows when a place will be free, so each wait for one is as long as all those before it. */
export function placeFor({ line }: HostState, id: string, gapMs: number, now: number): Waiter {
  const placelessSince = line?.find((waiter) => waiter.id === id)?.placelessSince ?? now;
  const longest = Math.min(Math.max(gapMs, LONGEST_POLL_MS.least), LONGEST_POLL_MS.most);
  return { id, askAt: now + Math.min(Math.max(now - placelessSince, MIN_POLL_MS), longest), placelessSince };
}

/** Or a process that gives a place back and takes it again in one change would keep it for ever. */
export function placesKept(state: HostState, id: string | undefined, now: number): number {
  return ahead(state, id).filter(
    ({ askAt, placelessSince = now }) => now - placelessSince >= STARVED_MS && now < askAt + LATE_MS,
  ).length;
}

/** A waiter keeps its position. Those who did not come back are dropped. */
export function withWaiter(state: HostState, waiter: Waiter, now: number): HostState {
  const line = (state.line ?? []).filter(({ id, askAt }) => id === waiter.id || now < askAt + LATE_MS);
  const place = line.findIndex(({ id }) => id === waiter.id);
  return { ...state, line: place < 0 ? [...line, waiter] : line.with(place, waiter) };
}

export function withoutWaiter(state: HostState, id: string | undefined): HostState {
  return state.line?.length ? { ...state, line: state.line.filter((waiter) => waiter.id !== id) } : state;
}
