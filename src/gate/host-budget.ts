import { afterClockStep } from '../budget/clock-step.js';
import type { BudgetEvent, Decision } from '../budget/events.js';
import { type HostState, NEW_HOST } from '../budget/state.js';
import { neededUntil, transition } from '../budget/transition.js';
import type { Store } from '../store/types.js';

export const HOST_PREFIX = 'host:';
/** A quiet host stays listed this long. */
const LISTED_MS = 3_600_000;
/** What was written further in the future than this shows that the clock was set back. */
export const CLOCK_SLACK_MS = 1000;

/** `example.com.` is the same server as `example.com`, so it gets no budget of its own. */
export const hostOf = (url: URL): string => url.host.replace(/\.(?=$|:)/, '');

export interface Budget {
  readonly state: HostState;
  readonly now: number;
}

/** A stored budget, with its waits as long as they were before any step of the clock. */
export function onPresentClock({ clock }: Store, state: HostState | undefined, now: number): HostState {
  if (!state?.written) return state ?? NEW_HOST;
  const { at, skew } = state.written;
  const seen = skew === undefined ? 0 : clock?.stepSince(skew);
  const step = seen || (at > now + CLOCK_SLACK_MS ? now - at : 0);
  return step ? afterClockStep(state, step) : state;
}

export async function readBudget(store: Store, host: string): Promise<Budget> {
  const { state, now } = await store.read<HostState>(HOST_PREFIX + host);
  return { state: onPresentClock(store, state, now), now };
}

/** Changes a host's budget atomically, on the store's clock. `work` applies events, and may be run again. */
export function changeBudget<Result>(
  store: Store,
  host: string,
  work: (apply: (event: BudgetEvent) => Decision) => Result,
): Promise<Budget & { readonly result: Result }> {
  return store.update(HOST_PREFIX + host, (stored: HostState | undefined, now) => {
    let state = onPresentClock(store, stored, now);
    const result = work((event) => {
      const [next, decision] = transition(state, event, now);
      state = next;
      return decision;
    });
    state = { ...state, written: { at: now, skew: store.clock?.skew } };
    const needed = Math.max(now, neededUntil(state, now));
    return { result: { result, state, now }, write: { state, neededUntil: needed, expiresAt: needed + LISTED_MS } };
  });
}
