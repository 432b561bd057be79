import type { MayRedirect, PageRequest, Unchanged, Visit } from '../../model/page.js';
import type { LoggedRequest } from '../../model/run.js';

/** Loads and reads pages: in this process, or on workers. */
export interface Executor {
  /** How many pages it may be given at once. */
  readonly capacity: number;
  /** Why it is reading nothing, where the run's own gate cannot know. */
  readonly waiting?: { readonly reason: string; readonly until: null } | null;
  /** It rejects only if the run cannot go on. */
  visit(request: PageRequest, signal: AbortSignal, mayRedirect?: MayRedirect): Promise<Visit | Unchanged>;
  /** Gives the requests since the last call that the run's own gate did not see. */
  takeRequests?(): LoggedRequest[];
  close(): Promise<void>;
}
