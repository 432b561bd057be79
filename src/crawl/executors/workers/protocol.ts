import { MayfetchError } from '../../../errors.js';
import type { PackedCopy, PageJob, PageOutcome, PageRequest, Unchanged } from '../../../model/page.js';
import type { LoggedRequest } from '../../../model/run.js';
import type { Project } from '../../../project/types.js';
import { isRedis, storeLocation } from '../../../store/open.js';

/** Of all that passes between an owner and its workers. */
export const FORMAT = 2;
export const QUEUE = { name: 'pages', prefix: 'mayfetch:queue' } as const;

/** Owners and workers renew a key this often, and it lasts this long: that is how a vanished machine is noticed. */
export const HEARTBEAT_MS = 1000;
export const LEASE_MS = 5000;

export const NO_WORKER = 'no worker is alive';

/** The key of a run's description, and the channel on which its owner listens. */
export const runKey = (run: string): string => `mayfetch:run:${run}`;
export const repliesKey = (run: string): string => `${runKey(run)}:replies`;
/** The workers' heartbeat, and the channel that tells them of a run's end. Redis shares channels between databases. */
export const workersKey = (database = 0): string => `mayfetch:workers:${database}`;

/** Stored once for each run. */
export interface Description {
  readonly format: number;
  readonly job: PageJob;
  readonly rate: Project['rate'];
}

/** A job in the queue. */
export interface Order {
  readonly run: string;
  readonly id: number;
  readonly request: PageRequest;
}

/** A visit as JSON: its copy's bytes are in base64. */
export interface SentVisit {
  readonly outcome: PageOutcome;
  readonly copy: (Omit<PackedCopy, 'packed'> & { readonly packed: string }) | null;
}

export type Answer =
  | {
      readonly result: SentVisit | Unchanged;
      /** Where the page was disallowed, the hash of the robots.txt that the worker has. */
      readonly robots?: string | undefined;
    }
  | { readonly error: { readonly code: string; readonly message: string } };

/** `requests` are all that the worker has sent for the run since its last reply. */
export type Reply = Answer & { readonly id: number; readonly requests: readonly LoggedRequest[] };

/** All of a project that goes between machines. Both ends apply it, so no job can name a program for a worker to start. */
export const portable = (job: PageJob): PageJob => ({ ...job, browser: { ...job.browser, executable: null } });

/** The store's URL, with its password. */
export function redisLocation(store: string | null | undefined): string {
  const location = storeLocation(store ?? undefined);
  if (isRedis(location)) return location;
  throw new MayfetchError(
    'BAD_STORE',
    'Workers need a Redis store. Give one as --store redis://host:6379, or in MAYFETCH_STORE.',
  );
}
