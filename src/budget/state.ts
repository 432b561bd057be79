/** What one job needs of a host. */
export interface Demand {
  /** The user's own interval, and the one that the site's robots.txt states for this job's agent. */
  readonly intervalMs: number;
  readonly statedMs: number;
  readonly concurrency: number;
  /** Minutes after midnight UTC. With none, any time will do. */
  readonly visitTimes: readonly { readonly from: number; readonly to: number }[];
}

export interface Lease {
  readonly id: string;
  readonly until: number;
  /** False while a spaced request is still connecting: the next gap counts from when it really leaves. */
  readonly sent: boolean;
}

/** Set by a 429 or by repeated 503s. The gap starts at `intervalMs`, and eases back once `holdUntil` has passed. */
export interface Slowdown {
  readonly intervalMs: number;
  readonly holdUntil: number;
  /** A little slower than the pace that was refused. Recovery stops there until `floorUntil`, and then goes on gently. */
  readonly floorMs: number;
  readonly floorUntil: number;
  /** How many throttling events there have been since the host last recovered. */
  readonly strikes: number;
}

/** A process that is waiting, and when it was told to ask again. */
export interface Waiter {
  readonly id: string;
  readonly askAt: number;
  /** Set if what it lacks is a place among the concurrent requests. */
  readonly placelessSince?: number;
}

/** What is known of a host's 503s that had no Retry-After. A page is known by the hash of its URL. */
export interface Unavailable {
  /** The latest, oldest first. `isServed` if the page has been since; `isCounted` if it has led to a pause. */
  readonly pages: readonly {
    readonly page: number;
    readonly at: number;
    readonly isServed: boolean;
    readonly isCounted: boolean;
  }[];
  /** Null if no page has been served since the last pause for them. */
  readonly lastServed: number | null;
  /** What asking again for such pages has shown. One that is served outweighs any that are not. */
  readonly cause: 'unknown' | 'limit' | 'broken';
}

/** One host's budget, as stored. Times are on the store's clock. */
export interface HostState {
  /** The latest page requests' starts, oldest first. */
  readonly starts: readonly number[];
  readonly lastRobotsAt: number;
  readonly leases: readonly Lease[];
  /** The distinct demands of recent jobs, the latest last. Each binds everyone until its time. */
  readonly jobs: readonly (Omit<Demand, 'visitTimes'> & { readonly until: number })[];
  readonly pause: { readonly until: number; readonly reason: string } | null;
  readonly slowdown: Slowdown | null;
  /** Counts throttling events, so that answers to requests that were already under way count as one. */
  readonly epoch: number;
  /** Resends spent as of `at`. They are earned back with time. */
  readonly retries: { readonly spent: number; readonly at: number };
  readonly line?: readonly Waiter[];
  readonly unavailable?: Unavailable;
  /** The clock at the last change, by which to tell that it has been stepped since. */
  readonly written?: { readonly at: number; readonly skew?: number | undefined };
}

export const NEW_HOST: HostState = {
  starts: [],
  lastRobotsAt: 0,
  leases: [],
  jobs: [],
  pause: null,
  slowdown: null,
  epoch: 0,
  retries: { spent: 0, at: 0 },
};

/** A holder renews its lease well within this, so a killed one is forgotten in seconds. */
export const LEASE_MS = 4000;
