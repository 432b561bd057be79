// Before an item counts as gone, the pages that had it are asked for again, and the end of its list is checked.
import { type EarlierPage, hadData } from '../../db/earlier.js';
import { longerLists, pageAt, pageNumbered, pagesOfList, traitsAt, type WorkingPage } from '../../db/working-pages.js';
import { isTemporary } from '../../model/causes.js';
import type { QueuedPage } from '../../model/page.js';
import { isListType } from '../../model/page-type.js';
import { inherit } from '../../model/rows.js';
import { itemLinksOf } from '../../model/traits.js';
import { coverageOf } from '../../verify/coverage.js';
import { answerIn, endOf, endsAsLastTime, type ListEnd } from '../../verify/list-end.js';
import type { OpenRanges } from '../ranges.js';
import type { Prepared } from '../result.js';
import { Items } from './items.js';
import { type DoubtParts, hasSaidItOnce, type Probe } from './parts.js';
import { isStillHole, type Skip, skipIn } from './skips.js';

/** What a list has lost since the last accepted run. */
interface Loss {
  readonly earlier: readonly EarlierPage[];
  readonly missing: ReadonlySet<number>;
  /** The earlier pages that had those items. */
  readonly holders: readonly EarlierPage[];
}

const endDoubt = (evidence: string): string => `Its list seems to end here, but ${evidence}.`;
const UNCONFIRMED = 'It has lost items, and a second request did not confirm that they have gone.';

export class ListDoubts {
  readonly #parts: DoubtParts;
  readonly #ranges: OpenRanges;
  readonly #items: Items;
  /** For each list that is being asked for again, the items that it lacks. */
  readonly #wanted = new Map<number, ReadonlySet<number>>();
  /** Items of first answers that were replaced. They were there a moment ago, so they have moved and not gone. */
  readonly #replaced = new Set<number>();
  readonly #probed = new Set<number>();

  constructor(parts: DoubtParts, ranges: OpenRanges) {
    this.#parts = parts;
    this.#ranges = ranges;
    this.#items = new Items(parts.store, parts.project);
  }

  /** Queues what has to be asked next, and gives the probes that are due. Call it until it leaves nothing to do. */
  review(): Probe[] {
    const { store, baseline } = this.#parts;
    const { db, run } = store;
    const { accepted } = baseline;
    const losses = new Map<number, Loss>();
    for (const address of accepted?.changedLists(run) ?? []) {
      const earlier = accepted?.pagesOfList(address) ?? [];
      const first = earlier[0] && pageAt(db, run, earlier[0].key, earlier[0].type);
      const loss = first && this.#lossOf(earlier, pagesOfList(db, first.list));
      if (loss) losses.set(first.list, loss);
    }
    const lists = new Set([...this.#ranges.keys(), ...longerLists(db, run), ...losses.keys()]);
    return [...lists].flatMap((list) => this.#reviewList(list, losses.get(list)) ?? []);
  }

  /** For a replay, whose source may have found more behind what first seemed an end. */
  goPastEnds(): void {
    for (const list of this.#ranges.keys()) {
      const { after } = endOf(pagesOfList(this.#parts.store.db, list));
      if (after.length === 1) this.#queueNext(list, after[0] as WorkingPage);
    }
  }

  /**
   * Whether a right page's second answer replaces its first, and any doubt if not. A busy list shifts between two requests,
   * so its page is replaced only by an answer that brings back something missing.
   */
  weigh(
    page: QueuedPage,
    { outcome, records }: Prepared,
  ): { readonly replaces: boolean; readonly doubt: string | null } {
    const { db, run, keyOf } = this.#parts.store;
    const { state, reading } = outcome;
    if (state !== 'done' || !reading) return { replaces: false, doubt: state === page.state ? null : UNCONFIRMED };
    const first = pageNumbered(db, page.id);
    const wanted = this.#wanted.get(page.list);
    if (!wanted || (traitsAt(db, first)?.items ?? 0) <= 1) return { replaces: true, doubt: null };
    const items = this.#items.ofAnswer(page.type, records, itemLinksOf(reading), page.inherited);
    const leadsFurther = reading.links.some(
      ({ url, type, kind }) => kind !== 'item' && !pageAt(db, run, keyOf(url), type),
    );
    const replaces = leadsFurther || items.some((item) => wanted.has(item));
    if (replaces) for (const item of this.#items.ofPage(first)) this.#replaced.add(item);
    return { replaces, doubt: null };
  }

  #lossOf(earlier: readonly EarlierPage[], pages: readonly WorkingPage[]): Loss | undefined {
    if (!this.#parts.baseline.isReadAlike && earlier.length === 1) return undefined;
    const digests = new Map(pages.map(({ key, digest }) => [key, digest]));
    const isSame = ({ key, digest, unseen, doubt }: EarlierPage) =>
      digest !== null && doubt === null && unseen.length === 0 && digests.get(key) === digest;
    const unchanged = new Set(earlier.filter(isSame).map(({ key }) => key));
    const changed = earlier.filter(({ key }) => !unchanged.has(key));
    const held = changed.map((page) => this.#items.ofEarlier(page));
    const missing = new Set(held.flat());
    // Pages that have not changed come last, as they can only have an item that several pages show, such as a sponsored one.
    for (const page of pages.toSorted((a, b) => Number(unchanged.has(a.key)) - Number(unchanged.has(b.key))))
      for (const item of missing.size > 0 ? this.#items.ofPage(page) : []) missing.delete(item);
    const holders = changed.filter((_, at) => held[at]?.some((item) => missing.has(item)));
    return missing.size > 0 ? { earlier, missing, holders } : undefined;
  }

  #reviewList(list: number, loss: Loss | undefined): Probe | undefined {
    const { store, project, recheck } = this.#parts;
    const pages = pagesOfList(store.db, list);
    const type = project.graph.pages[pages[0]?.type ?? ''];
    if (!type || pages.some(({ state }) => state === 'queued')) return undefined;
    const end = endOf(pages);
    if (this.#askBeyond(list, pages, end, loss)) return undefined;

    const holdsMany = isListType(type);
    const isAnswer = (page: WorkingPage): boolean =>
      page.state !== 'failed' && page.state !== 'blank' && page.state !== 'skipped';
    // Where a page repeats the one before it, either may be the wrong one, so the earlier is settled first.
    const repeated = end.gaps
      .flatMap((gap) => (answerIn(gap) === 'repeat' && pages.find(({ depth }) => depth === gap.depth - 1)) || [])
      .filter((page) => this.#ranges.has(list) && page.state === 'done' && hasSaidItOnce(page));
    for (const page of repeated) recheck(page);
    if (repeated.length > 0) return undefined;

    const again = new Set<WorkingPage>(
      end.gaps.filter((page) => page.state === 'empty' && this.#isSuspectGap(page, pages)),
    );
    const [first, beyond] = end.after;
    if (first && beyond && this.#ranges.has(list) && (answerIn(first) !== answerIn(beyond) || first.doubt))
      again.add(first);
    // Where any page is unknown, nothing of the list counts as gone, so there is nothing to confirm.
    const isOpen = pages.some((page) => coverageOf(page) === 'unknown');
    const hasEndedSooner = loss && endsSooner(end, loss);
    if (loss && !isOpen) {
      this.#wanted.set(list, loss.missing);
      for (const { key, depth } of loss.holders) {
        const page = pages.find((each) => each.key === key) ?? pages.find((each) => each.depth === depth);
        if (page && page.depth <= (first ?? end.last ?? page).depth) again.add(page);
      }
      if (hasEndedSooner) for (const page of [end.last, first]) if (page) again.add(page);
    }
    const unasked = [...again].filter((page) => hasSaidItOnce(page) && isAnswer(page));
    for (const page of unasked) recheck(page);
    if (unasked.length > 0) return undefined;

    for (const gap of holdsMany ? end.gaps : [])
      if (gap.doubt === null && this.#isSuspectGap(gap, pages))
        store.doubt(gap.id, 'It has no items, though later pages of its list have.');
    const tail = first ?? end.last;
    if (!loss || !tail) return undefined;
    const skip = skipIn(pages, loss, this.#items);
    const doubt = isOpen ? null : this.#doubtAboutEnd(list, pages, end, loss);
    if (doubt) store.doubt(tail.id, doubt);
    const isProbed = !isOpen && !doubt && hasEndedSooner && (!skip || skip.page === end.last);
    if (isProbed) return this.#probeOf(tail, pages, end, loss, skip);
    if (skip) store.doubt(skip.page.id, skip.doubt);
    return undefined;
  }

  /** An API may leave a page empty, and a category may have an empty one among its own. They were so last time too. */
  #isSuspectGap(page: WorkingPage, pages: readonly WorkingPage[]): boolean {
    const was = this.#parts.baseline.accepted?.page(page);
    if (isStillHole(page, pages, was)) return true;
    return this.#ranges.has(page.list)
      ? was?.state !== 'empty' || was.doubt !== null || was.cause !== null
      : hadData(was) && was.state !== 'empty';
  }

  /** An open range goes on to the page past its end, unless it ends as it did last time or on a page that is not full. */
  #askBeyond(
    list: number,
    pages: readonly WorkingPage[],
    { last, after, ending }: ListEnd<WorkingPage>,
    loss: Loss | undefined,
  ): boolean {
    const { store, baseline } = this.#parts;
    const [end, beyond] = after;
    const [head] = pages;
    if (!this.#ranges.has(list) || !end || beyond || !head || (!last && !loss)) return false;
    const size = (page?: WorkingPage): number => (page && traitsAt(store.db, page)?.items) ?? 0;
    const wasEnd = baseline.accepted?.page(end);
    const isAsBefore = wasEnd?.cause === 'range-end' && answerIn(wasEnd) === ending;
    if (end.cause === 'range-end' && !loss && (isAsBefore || size(last) < size(head))) return false;
    return this.#queueNext(list, end);
  }

  /** False where the run has that page already. */
  #queueNext(list: number, end: WorkingPage): boolean {
    const { store } = this.#parts;
    const lead = this.#ranges.get(list)?.leadFrom(end);
    if (!lead || pageAt(store.db, store.run, store.keyOf(new URL(lead.url).href), lead.type)) return false;
    store.add({ ...lead, foundOn: end.url }, end);
    return true;
  }

  #doubtAboutEnd(list: number, pages: readonly WorkingPage[], end: ListEnd<WorkingPage>, loss: Loss): string | null {
    if ([...loss.missing].some((item) => this.#replaced.has(item))) return 'Its list changed while it was read.';
    const diverted = new Set(
      pages.flatMap(({ key, state, isDiverted }) => (isDiverted && state === 'done' ? key : [])),
    );
    if (loss.holders.some(({ key, finalKey }) => diverted.has(key) && finalKey === null))
      return 'A page of its list has lost items behind a new temporary redirect.';
    const [head] = loss.earlier;
    // A range with a last number asks for each page whatever the others say, and a lone page has no end to check.
    const isFollowed = this.#ranges.has(list) || pages.some(({ depth, foundOn }) => depth > 0 && foundOn !== null);
    // A site that repeats a page past its end does so for every number, and a page that had items may answer oddly by a fault.
    const hadItems = new Set(loss.holders.map(({ key }) => key));
    const isOdd = (page: WorkingPage): boolean =>
      answerIn(page) !== end.ending && (end.ending === 'repeat' || (hadItems.has(page.key) && page.status !== 404));
    const isUsual = !head?.ending || (head.ending === end.ending && !end.after.some(isOdd)) || end.ending === 'no link';
    const isAsBefore = isUsual || (endsAsLastTime(end, loss.earlier) && !endsSooner(end, loss));
    return isFollowed && end.last && !isAsBefore ? endDoubt('it did not end in this way before') : null;
  }

  /** The first and the last of the pages that had missing items, and lie past the list's end now. */
  #probeOf(
    tail: WorkingPage,
    pages: readonly WorkingPage[],
    { last }: ListEnd<WorkingPage>,
    loss: Loss,
    skip: Skip | undefined,
  ): Probe | undefined {
    const { store } = this.#parts;
    if (this.#probed.has(tail.list)) return undefined;
    this.#probed.add(tail.list);
    const keys = new Set(pages.map(({ key }) => key));
    const dropped = loss.earlier.filter(
      (page) => hadData(page) && !keys.has(page.key) && page.depth > (last?.depth ?? -1) && store.wants(page.url),
    );
    const chosen = [...new Set([dropped[0], dropped.at(-1)])].filter((page) => page !== undefined);
    return {
      pages: chosen.map(({ key, url }) => ({ ...tail, state: 'queued', key, url })),
      isDecisive: skip !== undefined,
      conclude: (visit) => {
        if (skip && visit?.outcome.cause !== 'gone') return store.doubt(skip.page.id, skip.doubt);
        const reading = visit?.outcome.state === 'done' ? visit.outcome.reading : null;
        const records = inherit(tail.inherited, reading?.rows ?? []);
        const found = this.#items.ofAnswer(tail.type, records, reading ? itemLinksOf(reading) : [], tail.inherited);
        if (!visit || isTemporary(visit.outcome.cause))
          store.doubt(tail.id, endDoubt('a page that used to come later could not be read'));
        else if (found.some((item) => loss.missing.has(item)))
          store.doubt(tail.id, endDoubt('a page that used to come later still has items'));
      },
    };
  }
}

const endsSooner = ({ last }: ListEnd<WorkingPage>, { earlier }: Loss): boolean =>
  earlier.some((page) => hadData(page) && page.depth > (last?.depth ?? -1));
