// Settles a page that has been fetched: decides its outcome, writes it, and says what the host's monitors should hear.
import { hadData } from '../db/earlier.js';
import type { KnownPage, PageStore } from '../db/page-store.js';
import { repeatsOf } from '../db/selections.js';
import { isSiteLink, LANE, otherTypeOf, pageNumbered, sameInList } from '../db/working-pages.js';
import { requiredFields } from '../extract/columns.js';
import type { PageType } from '../extract/graph.js';
import { readsJson } from '../extract/response.js';
import { hostOf } from '../gate/host-budget.js';
import { type Cause, isWrong } from '../model/causes.js';
import type { PageOutcome, QueuedPage, Reading } from '../model/page.js';
import { listOf, paginates, passesOn } from '../model/page-type.js';
import type { Project } from '../project/types.js';
import type { Baseline } from './baseline.js';
import type { Inspector } from './doubts/inspector.js';
import type { ListDoubts } from './doubts/lists.js';
import type { Hosts } from './health/hosts.js';
import type { PageEvent } from './health/monitor.js';
import { type Context, outcomeOf } from './outcome.js';
import { alongLinks, type OpenRanges } from './ranges.js';
import type { Prepared } from './result.js';
import type { Traps } from './traps.js';

export interface CommitParts {
  readonly project: Project;
  readonly store: PageStore;
  readonly baseline: Baseline;
  readonly hosts: Hosts;
  readonly ranges: OpenRanges;
  readonly inspector: Inspector;
  readonly lists: ListDoubts;
  readonly traps: Traps;
  readonly mode: 'pilot' | 'run' | 'replay';
}

export interface Committed {
  /** With the cause that it is suspected of, if it seems to be a substitute. */
  readonly outcome: PageOutcome;
  readonly event: PageEvent;
}

export class Committer {
  readonly #parts: CommitParts;
  /** The pages that have stopped at a redirect because another has its target. No third page may wait on one of these. */
  readonly #givingWay = new Set<number>();

  constructor(parts: CommitParts) {
    this.#parts = parts;
  }

  /** A page that the run has, or will have, is not downloaded again at the end of a redirect. Call it in a transaction. */
  mayRedirect(page: QueuedPage, url: string): boolean {
    const { store } = this.#parts;
    const key = store.keyOf(url);
    if (this.#holderOf(page, key)) return !this.#givingWay.add(page.id);
    if (key !== page.key && page.state === 'queued') store.claim(page, key);
    return true;
  }

  release(page: QueuedPage): void {
    this.#givingWay.delete(page.id);
  }

  /** Call it in a transaction. */
  commit(page: QueuedPage, prepared: Prepared): Committed {
    const { project, store, baseline, ranges, inspector, lists, traps } = this.#parts;
    const was = baseline.accepted?.page(page);
    const { outcome: decided, sameAs } = outcomeOf(page, prepared, this.#contextOf(page, prepared, was));
    const visit = { outcome: decided, copy: prepared.copy };
    const step =
      prepared.settled && decided.cause === 'range-end'
        ? { outcome: decided, leads: [], doubt: undefined }
        : (ranges.get(page.list)?.along(page, visit, hadData(was) && was.cause !== 'same-page') ??
          alongLinks(store, page, visit));
    const { outcome } = step;
    const { state, cause, reading } = outcome;
    const right = state === 'done' ? reading : null;
    const suspicion = right && inspector.suspect(page, right, was);
    const earlier = was ?? (baseline.accepted || state === 'empty' ? undefined : baseline.pilot?.page(page));
    const gaveData = state !== 'done' && cause !== 'range-end' && earlier?.state === 'done';
    const isRecheck = page.lane === LANE.recheck;

    const second =
      isRecheck &&
      page.state === 'done' &&
      page.cause === null &&
      state !== 'queued' &&
      lists.weigh(page, { ...prepared, outcome });
    if (cause === 'throttled') store.countTry(page);
    if (cause === 'a-file') traps.noteFile(page);
    if (second && !second.replaces) store.keepFirstAnswer(page.id, second.doubt);
    else {
      if (right && !suspicion) inspector.learn(page, right.traits);
      if (right && (isRecheck || page.isSuspect)) store.requeue(this.#outdatedBy(page, right), 'outdated');
      store.commit(page, {
        ...prepared,
        outcome,
        sameAs,
        records: reading ? prepared.records : [],
        leads: !right || traps.mayFollow(page, right) ? step.leads : [],
        isSuspect: isWrong(cause) || suspicion !== null || (state === 'empty' && gaveData),
        earlierCause: prepared.settled?.isConfirmed ? cause : this.#causeBefore(page, outcome, earlier?.cause),
        doubt: prepared.settled?.doubt ?? step.doubt ?? doubtAbout(prepared, hadData(was) && was.links.length > 0),
      });
    }

    const type = project.graph.pages[page.type];
    const shown =
      suspicion && cause !== 'no-items'
        ? { ...outcome, cause: suspicion, evidence: 'It does not look like the other pages of its type.' }
        : outcome;
    const event = {
      state,
      cause: shown.cause,
      status: outcome.status,
      gaveData,
      isRecheck,
      isHub: type !== undefined && shown.cause !== null && this.#isHub(page, type),
      isNewAlias: cause === 'redirect' && outcome.isDiverted === true && earlier?.cause !== cause,
      required: type && right ? sharesOfRequired(type, right) : {},
    };
    return { outcome: shown, event };
  }

  /** An end in one way, such as an empty page, does not bear out an end in another, such as a 404. */
  #causeBefore({ id, cause }: QueuedPage, outcome: PageOutcome, lastRuns: Cause | null = null): Cause | null {
    const isEndAgain = cause === 'range-end' && outcome.cause === cause;
    if (isEndAgain && pageNumbered(this.#parts.store.db, id).evidence !== outcome.evidence) return null;
    return cause ?? lastRuns;
  }

  #contextOf(page: QueuedPage, { outcome }: Prepared, was: Context['was']): Context {
    const { project, store, baseline, hosts } = this.#parts;
    const { db, run, keyOf } = store;
    const { accepted, isReadAlike } = baseline;
    return {
      was,
      earlierCause: (accepted ? was : baseline.pilot?.page(page))?.cause ?? null,
      isReadAlike,
      isPilot: this.#parts.mode === 'pilot',
      keyOf,
      pageAt: (url) => this.#holderOf(page, keyOf(url)),
      wasOwnPage: (url) =>
        accepted
          ?.pagesAt(keyOf(url))
          .some((other) => other.key !== page.key && (other.state === 'unseen' || hadData(other))) ?? false,
      formerHolderOf(name) {
        const named = (wanted: number | null) =>
          wanted === null ? undefined : accepted?.onlyPageNamed(page.host, page.type, wanted);
        return named(was?.name ?? null) && named(name)?.url;
      },
      isStopped: (url) => hostOf(new URL(url)) !== page.host && hosts.isStopped(hostOf(new URL(url))),
      isSiteLink: () => isSiteLink(db, page),
      readsJson: () => readsJson(project.graph.pages[page.type] as PageType),
      otherType: () => otherTypeOf(db, run, page),
      repeated: () => (outcome.reading ? this.#repeatedBy(page, outcome.reading) : undefined),
    };
  }

  /** The other page that has, or will have, the content at `key`. */
  #holderOf(page: QueuedPage, key: string): KnownPage | undefined {
    const { store } = this.#parts;
    const other = key === page.key ? undefined : store.find(key, page.type, page.id);
    if (!other || this.#givingWay.has(other.id)) return undefined;
    // One that is fetched again waits on no other's redirect, which might fail it once more.
    const willCome = other.state === 'queued' && (!page.isSuspect || store.keyOf(other.url) === key);
    return willCome || other.state === 'done' || other.state === 'empty' ? other : undefined;
  }

  /** The earlier page of its list that a page repeats. One record is weak evidence, so it counts only next to its like. */
  #repeatedBy(page: QueuedPage, { digest, traits }: Reading): string | undefined {
    if (page.depth === 0 || !digest) return undefined;
    const { pathname } = new URL(page.url);
    return sameInList(this.#parts.store.db, page.list, digest).find(({ id, url, depth }) => {
      if (id === page.id || listOf(url) !== listOf(page.url) || this.#isLater(page, depth)) return false;
      const isFirstAgain = id === page.list && page.foundOn !== null && new URL(url).pathname === pathname;
      return traits.items > 1 || url === page.foundOn || isFirstAgain;
    })?.url;
  }

  /** Past its end, a range may repeat its last page. If that one failed at first, the repeat was taken for a page of its own. */
  #isLater(page: QueuedPage, depth: number): boolean {
    return depth > page.depth && this.#parts.ranges.has(page.list);
  }

  /** The pages of its list that were judged by a page's first answer, now that it has given another. */
  #outdatedBy(page: QueuedPage, { digest }: Reading): number[] {
    const { db, run } = this.#parts.store;
    if (!digest || digest === pageNumbered(db, page.id).digest) return [];
    const later = sameInList(db, page.list, digest).filter(({ depth }) => this.#isLater(page, depth));
    return [...repeatsOf(db, run, page.list, page.url), ...later.map(({ id }) => id)];
  }

  /** Whether other pages are reached only through it. Among enough starts to reach a limit, one is a page like any other. */
  #isHub({ foundOn, list, depth }: QueuedPage, type: PageType): boolean {
    const { project, ranges } = this.#parts;
    if (paginates(type) || ranges.has(list)) return true;
    return foundOn === null && (passesOn(type) || (depth === 0 && project.graph.starts.length <= project.pause.window));
  }
}

function doubtAbout({ outcome, copy }: Prepared, hadLinks: boolean): string | null {
  if (outcome.state !== 'done') return null;
  if (copy?.head.cost?.isCutShort) return 'An interaction stopped before its end.';
  const hidesLinks = hadLinks && outcome.reading?.directives.some((word) => word === 'nofollow' || word === 'none');
  return hidesLinks ? 'It had led to other pages, and now asks that its links not be followed.' : null;
}

const sharesOfRequired = (type: PageType, { fill }: Reading): Record<string, number> =>
  Object.fromEntries(
    requiredFields(type).flatMap((field) =>
      fill[field]?.total ? [[field, fill[field].filled / fill[field].total]] : [],
    ),
  );
