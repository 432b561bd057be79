// Lists that do not say where they end: numbered pages with no last number, and APIs that always give one more cursor.
import { LRUCache } from 'lru-cache';
import { rowsOf } from '../db/inheritance.js';
import type { Lead, PageStore } from '../db/page-store.js';
import { linksFrom, pageAt, pageNumbered, traitsAt, type WorkingPage } from '../db/working-pages.js';
import { ownColumns, responseColumns, singleColumns } from '../extract/columns.js';
import type { PageType, Row, Start } from '../extract/graph.js';
import { partsOf } from '../extract/skeleton.js';
import { unpack } from '../load/pack.js';
import { type Cause, kindOf } from '../model/causes.js';
import { type PageOutcome, type QueuedPage, type Reading, unread, type Visit } from '../model/page.js';
import { isListType } from '../model/page-type.js';
import { numberedUrl } from '../project/start-request.js';
import { hashOf } from '../text/hash.js';

type Range = NonNullable<Start['range']>;

/** The open ranges, by the first page of each. */
export type OpenRanges = ReadonlyMap<number, OpenRange>;

/** What a page of a list comes to, and the pages that it leads to. */
export interface Step {
  readonly outcome: PageOutcome;
  readonly leads: readonly Lead[];
  readonly doubt?: string;
}

const PAST_THE_END: readonly (Cause | null)[] = ['gone', 'not-found', 'no-data', 'no-items'];
/** Some APIs give an empty page in the middle of a list, so their cursor is followed through this many. */
const EMPTY_PAGES_IN_A_ROW = 3;
export const CAPPED = 'The site serves no more of this list, though its last page was full, so the catalogue is cut.';

export const numbered = ({ template, from, step }: Range, place: number): string =>
  numberedUrl(template, from + place * step);

/** The evidence says how the list ended, which is how it is expected to end next time. */
const asEnd = (outcome: PageOutcome, how: string): PageOutcome => ({
  ...outcome,
  state: 'empty',
  cause: 'range-end',
  evidence: how,
  reading: null,
});

/** A page's kind of answer, in a form that is the same from night to night. */
export const answerOf = ({ cause, status, reading }: PageOutcome): string =>
  [cause, status, reading?.traits.bareName].filter(Boolean).join(' ');

/** Numbered pages with no last number. They go on while new rows come. What seems to be their end is checked afterwards. */
export class OpenRange {
  readonly #store: PageStore;
  readonly #range: Range;
  readonly #singles: readonly string[];
  readonly #repeated: readonly string[];
  readonly #ofTheResponse: readonly string[];
  readonly #isList: boolean;
  /** Hashes of the items of the latest pages, by the digest of each. */
  readonly #items = new LRUCache<string, ReadonlySet<number>>({ max: 5 });

  constructor(store: PageStore, range: Range, type: PageType) {
    this.#store = store;
    this.#range = range;
    this.#singles = singleColumns(type.selectors);
    this.#repeated = ownColumns(type.selectors).filter((name) => !this.#singles.includes(name));
    this.#ofTheResponse = responseColumns(type);
    this.#isList = isListType(type);
  }

  leadFrom({ list, depth, type }: Pick<QueuedPage, 'list' | 'depth' | 'type'>): Lead {
    return { url: numbered(this.#range, depth + 1), type, kind: 'next', passes: {}, place: { list, depth: depth + 1 } };
  }

  /** `hadData` says whether the page gave any of its own in the last accepted run. */
  along(page: QueuedPage, given: Visit, hadData: boolean): Step {
    const { depth } = page;
    const read = given.outcome.state === 'done' && given.outcome.cause !== 'no-items' ? given.outcome.reading : null;
    const items = read && this.#isList && depth > 0 ? this.#itemsIn(depth, read) : null;
    // All that is left of such a page is its heading.
    const isBare = items?.length === 0;
    const outcome: PageOutcome = isBare ? { ...given.outcome, state: 'blank', cause: 'no-data' } : given.outcome;
    const visit = { ...given, outcome };
    const reading = isBare ? null : read;
    const repeated = items && !isBare && this.#repeatedBy(page, items);
    const own = outcome.state === 'done' || outcome.state === 'empty' ? (outcome.reading?.links ?? []) : [];
    if (reading && !repeated) return { outcome, leads: [...own, this.leadFrom(page)] };
    if (depth === 0 || outcome.state === 'queued' || kindOf(outcome.cause) === 'objection')
      return { outcome, leads: own };

    const twin = repeated || (outcome.cause === 'repeat' && outcome.evidence);
    // A site that counts from 1 often gives its first page for 0 as well.
    if (twin && !hadData && this.#range.from === 0 && depth * this.#range.step === 1)
      return { outcome: unread('duplicate', 'same-page', twin, outcome.status), leads: [this.leadFrom(page)] };
    if (this.#pageAt(page, depth + 1)?.state === 'done') {
      const hole = twin
        ? { ...outcome, state: 'failed' as const, cause: 'other-page' as const, evidence: twin }
        : outcome;
      return { outcome: hole, leads: [this.leadFrom(page)] };
    }
    if (twin) return { outcome: asEnd(outcome, 'repeat'), leads: [] };
    // Whatever the page past an end answers, only new items there count against that end, unless it had some of its own.
    const before = this.#pageAt(page, depth - 1);
    const isBeyond = !hadData && before?.state !== 'done' && before?.cause !== 'same-page';
    if (isBeyond || isPastTheEnd(visit)) return { outcome: asEnd(outcome, answerOf(outcome)), leads: [] };
    if (hadData || (outcome.status !== 400 && outcome.status !== 422)) return { outcome, leads: own };
    const isFull = (this.#itemsAt(page, depth - 1)?.size ?? 0) >= (this.#itemsAt(page, 0)?.size ?? 0);
    return { outcome: asEnd(outcome, answerOf(outcome)), leads: [], ...(isFull && this.#isList && { doubt: CAPPED }) };
  }

  #pageAt({ type }: QueuedPage, place: number): WorkingPage | undefined {
    const { db, run, keyOf } = this.#store;
    return pageAt(db, run, keyOf(new URL(numbered(this.#range, place)).href), type);
  }

  /** Past its end, a site repeats its first page or its last ones. */
  #repeatedBy(page: QueuedPage, items: readonly number[]): string | null {
    const places = [1, 2, 3].map((back) => Math.max(page.depth - back, 0));
    const earlier = [...places, 0].map((place) => ({ place, seen: this.#itemsAt(page, place) }));
    const holders = items.map((item) => earlier.find(({ seen }) => seen?.has(item))?.place);
    return holders.includes(undefined) ? null : numbered(this.#range, holders[0] as number);
  }

  #itemsIn(place: number, { rows, links, sitemaps }: Reading): number[] {
    const urls = [
      ...links.filter(({ kind }) => kind === 'item').map(({ url }) => url),
      ...sitemaps.map(({ sitemap }) => sitemap.urls.join()),
    ];
    return [...this.#hashes(place, rows, urls)];
  }

  #itemsAt(page: QueuedPage, place: number): ReadonlySet<number> | undefined {
    const { db, run } = this.#store;
    const other = this.#pageAt(page, place);
    if (other?.state !== 'done') return undefined;
    const name = `${place} ${other.digest}`;
    const urls = () =>
      linksFrom(db, run, other.id)
        .filter(({ kind }) => kind === 'item')
        .map(({ url }) => url);
    const items = this.#items.get(name) ?? this.#hashes(place, rowsOf(db, other), urls());
    this.#items.set(name, items);
    return items;
  }

  /** A page's items are its rows, and the pages that it leads to. */
  #hashes(place: number, rows: readonly Row[], urls: readonly string[]): Set<number> {
    // A heading is copied into each row, and may hold the page's own number.
    const number = new RegExp(`\\b${this.#range.from + place * this.#range.step}\\b`, 'g');
    const textOf = (row: Row): string =>
      Object.entries(row)
        .filter(([name]) => !this.#ofTheResponse.includes(name))
        .map(([name, value]) => JSON.stringify(value).replace(this.#singles.includes(name) ? number : /$^/, ''))
        .join();
    const isItem = (row: Row): boolean => this.#repeated.some((name) => (row[name] ?? null) !== null);
    return new Set([...rows.filter(isItem).map(textOf), ...urls.map(this.#store.keyOf)].map(hashOf));
  }
}

/** Some APIs, as WordPress's, call a number past their end a bad request. */
function isPastTheEnd({ outcome: { state, cause, status }, copy }: Visit): boolean {
  if (cause !== 'http-error' || status !== 400 || !copy) return state === 'empty' || PAST_THE_END.includes(cause);
  return /page[ _-]?number|invalid[ _-]page|out[ _-]of[ _-]range/i.test(Buffer.from(unpack(copy).body).toString());
}

/** The same for a list that is followed by links or cursors. JSON with no items, shaped as its first page is, is an end. */
export function alongLinks({ db }: PageStore, page: QueuedPage, { outcome, copy }: Visit): Step {
  const { state, cause, reading } = outcome;
  const leads = state === 'done' || state === 'empty' ? (reading?.links ?? []) : [];
  if (page.depth === 0 || !reading || (state !== 'empty' && cause !== 'no-data' && cause !== 'no-items'))
    return { outcome, leads };

  const first = traitsAt(db, pageNumbered(db, page.list));
  const known = first && partsOf(first.parts);
  const isJson = /json/i.test(copy?.head.headers['content-type'] ?? '');
  if (state !== 'empty' && !(isJson && [...partsOf(reading.traits.parts).keys()].every((part) => known?.has(part))))
    return { outcome, leads };
  let empties = 1;
  for (let at = page.parent; at !== null && empties < EMPTY_PAGES_IN_A_ROW; empties++) {
    const before = pageNumbered(db, at);
    if (before.state !== 'empty' || before.list !== page.list) break;
    at = before.parent;
  }
  return {
    outcome: state === 'empty' ? outcome : asEnd(outcome, 'no items'),
    leads: empties < EMPTY_PAGES_IN_A_ROW ? leads : [],
  };
}
