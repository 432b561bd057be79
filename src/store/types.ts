import type { MachineClock } from './machine-clock.js';

/** What a change makes of one entry. Without `write`, the entry stays as it is. */
export interface Outcome<State, Result> {
  readonly result: Result;
  /** Null deletes the entry. */
  readonly write?: Write<State> | null;
}

export interface Write<State> {
  /** Plain JSON. Nobody alters it afterwards, since a store may hand the same object to its readers. */
  readonly state: State;
  /** After this the entry reads as absent, and is pruned. Infinity keeps it for good. */
  readonly expiresAt: number;
  /** Until this, losing the entry could lead to a request that should not be sent. Later, a full store may drop it. */
  readonly neededUntil: number;
}

/**
 * State that every process on the store shares. Times are milliseconds since 1970 on the store's own clock. Any call
 * may reject with `STORE_UNAVAILABLE`, and the caller then sends nothing.
 */
export interface Store {
  /** Set where the store goes by the machine's clock. */
  readonly clock?: MachineClock;
  /** Applies a change atomically. `change` may be called again after a conflict, so it is pure and alters no state. */
  update<State, Result>(
    key: string,
    change: (state: State | undefined, now: number) => Outcome<State, Result>,
  ): Promise<Result>;
  read<State>(key: string): Promise<{ readonly state: State | undefined; readonly now: number }>;
  /** The entries whose key has this prefix, in no order and in bounded memory. Redis may, rarely, repeat one. */
  entries<State>(prefix: string): AsyncIterable<readonly [key: string, state: State]>;
  close(): Promise<void>;
}

export type Change<State, Result> = (state: State | undefined, now: number) => Outcome<State, Result>;
