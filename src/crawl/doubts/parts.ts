import type { PageStore } from '../../db/page-store.js';
import type { WorkingPage } from '../../db/working-pages.js';
import type { QueuedPage, Visit } from '../../model/page.js';
import type { Project } from '../../project/types.js';
import type { Baseline } from '../baseline.js';
import type { Inspector } from './inspector.js';

/** What the checks at the end of a run share. They are called inside a transaction. */
export interface DoubtParts {
  readonly project: Project;
  readonly store: PageStore;
  readonly baseline: Baseline;
  readonly inspector: Inspector;
  /** False for a replay, which has only the answers that its source got. */
  readonly mayAsk: boolean;
  /** Has a page asked for once more, unless its host is stopped. */
  recheck(page: Pick<QueuedPage, 'id' | 'host'>): void;
}

/** Pages of last time that the run is no longer led to. They are asked for as evidence, and their items are not taken. */
export interface Probe {
  readonly pages: readonly QueuedPage[];
  /** Its answer alone would have items removed, so even a 404 is asked for twice. */
  readonly isDecisive?: boolean;
  /** Call it in a transaction with each answer, or null where there was none. */
  conclude(visit: Visit | null): void;
}

/** A page gets a second recheck only where its first two answers differ. */
export const MAX_RECHECKS = 2;

/** A second request that brought another kind of answer has confirmed nothing. */
export const hasSaidItOnce = ({ rechecks, cause, earlierCause }: WorkingPage): boolean =>
  rechecks < (earlierCause === cause ? 1 : MAX_RECHECKS);
