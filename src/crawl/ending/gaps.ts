// Where a finished run has not seen all that there is.
import { type EarlierPage, type EarlierRun, hadData } from '../../db/earlier.js';
import { journalOf } from '../../db/journal.js';
import type { PageStore } from '../../db/page-store.js';
import { memoryOf, remember, runRow } from '../../db/runs.js';
import { sitemapsOf } from '../../db/sitemaps.js';
import {
  eachPage,
  LANE,
  linksFrom,
  listSpanMs,
  pageAt,
  pageNumbered,
  pagesOfList,
  startLinksTo,
  traitsAt,
  type WorkingPage,
} from '../../db/working-pages.js';
import { hostOf } from '../../gate/host-budget.js';
import { isListType, leadsOn } from '../../model/page-type.js';
import type { Project } from '../../project/types.js';
import { coverageOf } from '../../verify/coverage.js';
import { answerIn, endOf, endsAsLastTime } from '../../verify/list-end.js';

/** Items may move between the pages of a list that were read further apart than this, with a pause between. */
export const SHIFT_MS = 3_600_000;

type Placed = Pick<WorkingPage, 'id' | 'key' | 'type' | 'url' | 'host' | 'foundOn' | 'state' | 'list' | 'depth'>;

export interface Gaps {
  readonly unknown: readonly Placed[];
  readonly absent: readonly Placed[];
  /** Left in a trap, though the earlier run read them. Which of a trap's pages are read differs from night to night. */
  readonly trapped: readonly Placed[];
  /** The pages that the run may not read, or that the project leaves out. */
  readonly unread: readonly number[];
  /** The lists that are not complete, each with the URL of a page that makes it so. */
  readonly lists: ReadonlyMap<number, string | null>;
  /** The hosts whose sitemaps were not read whole. */
  readonly sitemapHosts: ReadonlySet<string> | 'all';
  readonly hasShiftedLists: boolean;
}

/** Nothing that a stopped host seems to have lost could be asked for twice, so all its pages count as unknown. */
export function gapsOf(
  store: PageStore,
  { graph }: Project,
  earlier: EarlierRun | null,
  stopped: ReadonlySet<string>,
): Gaps {
  const { db, run } = store;
  const hasShiftedLists = journalOf(db, run).some(({ type }) => type === 'resumed') && listSpanMs(db, run) > SHIFT_MS;
  const sitemaps = sitemapsOf(db, run);
  for (const { parent, isRead, problems } of sitemaps)
    if (parent !== null && (!isRead || problems.length > 0)) store.doubt(parent, 'Its sitemap was not read whole.');

  const [unknown, absent, unread] = [[] as Placed[], [] as Placed[], [] as number[]];
  const trapped: Placed[] = [];
  const lists = new Map<number, string | null>();
  for (const page of eachPage(db, run, hasShiftedLists || stopped.size > 0 ? 'all' : 'unusual')) {
    const { id, key, type, url, host, foundOn, state, list, depth } = page;
    const placed = { id, key, type, url, host, foundOn, state, list, depth };
    const holdsMany = graph.pages[type] !== undefined && isListType(graph.pages[type]);
    const coverage = coverageOf(page);
    const hadAny = coverage === 'closed' && hadData(earlier?.page(page));
    const isUnchecked = page.lane === LANE.recheck || (stopped.has(page.host) && coverage === 'complete');
    // A list may always end by leading to an excluded page. Where that is new, items may lie behind it.
    const isNewEnd = () => page.cause === 'excluded' && depth > 0 && earlier?.page(page)?.cause !== page.cause;
    const isOutOfSight = page.isDiverted && (coverage === 'closed' || isNewEnd());
    if (hadAny && page.cause === 'trap' && list === id) trapped.push(placed);
    else if (coverage === 'unknown' || hadAny || isUnchecked || isOutOfSight) {
      unknown.push(placed);
      if (holdsMany && !lists.get(list)) lists.set(list, url);
    } else if (coverage === 'absent') absent.push(placed);
    else if (coverage !== 'complete') unread.push(id);
    else if (hasShiftedLists && holdsMany && !lists.has(list)) lists.set(list, null);
  }

  const problems = sitemaps.flatMap((sitemap) => sitemap.problems);
  const isAll = sitemaps.some(({ isRead }) => !isRead) || problems.some(({ url }) => url === null);
  const hosts = problems.flatMap(({ url }) => (url === null ? [] : hostOf(new URL(url))));
  return {
    unknown,
    absent,
    trapped,
    unread,
    lists,
    hasShiftedLists,
    sitemapHosts: isAll ? 'all' : new Set(sitemaps.length > 0 ? [...hosts, ...stopped] : []),
  };
}

/** Notes how each list is expected to end next time. Only a complete list can change that. */
export function noteEndings(store: PageStore, lists: Iterable<number>, gaps: Gaps, earlier: EarlierRun | null): void {
  for (const list of lists) {
    const pages = pagesOfList(store.db, list);
    const [head] = pages;
    if (!head) continue;
    const [end, was] = [endOf(pages), earlier?.page(head)];
    const known = was?.ending ?? null;
    const isNew = () => !was || known === null || endsAsLastTime(end, earlier?.pagesOfList(was.list) ?? []);
    store.mark(list, { ending: end.ending !== known && !gaps.lists.has(list) && isNew() ? end.ending : known });
  }
}

const redirects = ({ key, finalKey, isDiverted }: Pick<WorkingPage, 'key' | 'finalKey' | 'isDiverted'>): boolean =>
  isDiverted || (finalKey ?? key) !== key;

/**
 * The pages that the earlier run did not see whole. It knew that of some. Of others it shows only now, when the page no longer
 * redirects, closes its markup better, proves to have been no true end of its range, or differs from the page that it was taken for.
 */
function* partlySeen({ db, run }: PageStore, earlier: EarlierRun): Generator<EarlierPage> {
  for (const was of earlier.uncharted()) {
    yield was;
    if (was.cause === 'same-page' && pageAt(db, run, was.key, was.type)?.state === 'done')
      yield* was.links.flatMap(([address, kind]) => (kind === 'same' && earlier.atAddress(address)) || []);
  }
  for (const was of earlier.changedIn(run)) {
    const page = pageAt(db, run, was.key, was.type);
    if (!page || was.state === 'failed' || was.unseen.length > 0) continue;
    const [before, now] = [earlier.traitsOf(was), traitsAt(db, page)];
    if ((redirects(was) && !redirects(page)) || (before && now && before.closing > now.closing)) yield was;
    else if (was.cause === 'range-end' && answerIn(was) !== endOf(pagesOfList(db, page.list)).ending) yield was;
  }
}

function sitemapsPartlySeen({ db, run }: PageStore, { memory }: EarlierRun): boolean {
  const { redirectedSitemaps: still = {} } = memoryOf(runRow(db, run));
  return (
    memory.hasUnchartedSitemaps === true || Object.keys(memory.redirectedSitemaps ?? {}).some((url) => !still[url])
  );
}

/**
 * A record is `added` only where an earlier run could have seen it. A page is uncharted until some run has seen all of it,
 * and whatever then turns up on it, or behind it, is first seen: it may have been there all along. A trap
 * repeats other pages, so it counts only for what the run first finds in it.
 */
export function noteFirstSeen(store: PageStore, { graph }: Project, gaps: Gaps, earlier: EarlierRun | null): void {
  const { db, run } = store;
  const firstSeen = new Set<number>();
  const inTraps = new Set<number>();
  const isNew = (page: { key: string; type: string }): boolean => earlier?.page(page) === undefined;
  for (const was of earlier ? partlySeen(store, earlier) : []) {
    const page = pageAt(db, run, was.key, was.type);
    // A second address shows only what its page does.
    if (page?.cause === 'same-page') continue;
    if (page && page.state !== 'skipped') (was.cause === 'trap' ? inTraps : firstSeen).add(page.id);
    if (page && page.list === page.id)
      for (const later of pagesOfList(db, page.id).filter(isNew)) firstSeen.add(later.id);
  }
  const hadUnchartedSitemaps = earlier !== null && sitemapsPartlySeen(store, earlier);
  if (hadUnchartedSitemaps) {
    for (const page of eachPage(db, run, 'all'))
      if (isNew(page) && startLinksTo(db, run, page.id).some(({ kind }) => kind === 'sitemap')) firstSeen.add(page.id);
  }
  const newBehind = (id: number): number[] => {
    const type = graph.pages[pageNumbered(db, id).type];
    const mayLead = !type || leadsOn(type) || isListType(type);
    return (mayLead ? linksFrom(db, run, id) : []).filter(isNew).map(({ child }) => child);
  };
  for (const id of firstSeen) for (const child of newBehind(id)) firstSeen.add(child);
  for (const id of inTraps) {
    firstSeen.add(id);
    for (const child of newBehind(id)) if (pageNumbered(db, child).parent === id) inTraps.add(child);
  }
  for (const id of firstSeen) store.mark(id, { is_first_seen: 1 });

  const isUnvisited = (id: number): boolean => !earlier || firstSeen.has(id);
  const inOpenLists = [...gaps.lists.keys()].flatMap((list) => pagesOfList(db, list));
  // A first run cannot tell a page that never was from one that is missing for the night.
  const hidden = [...gaps.unknown, ...inOpenLists, ...(earlier ? [] : gaps.absent)].map(({ id }) => id);
  for (const id of [...hidden.filter(isUnvisited), ...gaps.unread]) store.mark(id, { is_uncharted: 1 });
  const hasSitemapGaps = gaps.sitemapHosts === 'all' || gaps.sitemapHosts.size > 0;
  remember(db, run, {
    hasUnchartedSitemaps: hasSitemapGaps && (!earlier || hadUnchartedSitemaps),
    hasShiftedLists: gaps.hasShiftedLists,
  });
}
