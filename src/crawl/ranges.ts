import { hash } from 'node:crypto';
import type { Lead } from '../db/queue.js';
import { ownColumns, responseColumns, singleColumns } from '../extract/columns.js';
import type { PageType, Row, Start } from '../extract/graph.js';
import { unpack } from '../load/pack.js';
import type { Cause } from '../model/causes.js';
import type { PageOutcome, QueuedPage, Reading, Visit } from '../model/page.js';
import { passesOn } from '../model/page-type.js';
import { numberedUrl } from '../project/starts.js';

type Range = NonNullable<Start['range']>;

/** The open ranges, by the first page of each. */
export type OpenRanges = ReadonlyMap<number, OpenRange>;

const PAST_THE_END: readonly (Cause | null)[] = ['gone', 'no-data', 'no-items'];

export const numbered = ({ template, from, step }: Range, place: number): string =>
  numberedUrl(template, from + place * step);

/** Numbered pages with no last number. They go on while new rows come, and a later page with none is their end. */
export class OpenRange {
  readonly #range: Range;
  readonly #singles: readonly string[];
  readonly #repeated: readonly string[];
  readonly #ofTheResponse: readonly string[];
  readonly #isList: boolean;
  /** The items of the first page and of the latest, by place. Those are what a site repeats past its end. */
  readonly #seen = new Map<number, ReadonlySet<string>>();

  constructor(range: Range, type: PageType) {
    this.#range = range;
    this.#singles = singleColumns(type.selectors);
    this.#repeated = ownColumns(type.selectors).filter((name) => !this.#singles.includes(name));
    this.#ofTheResponse = responseColumns(type);
    this.#isList = this.#repeated.length > 0 || passesOn(type);
  }

  /** What a page of the range comes to, and the page after it. */
  along({ depth, type }: QueuedPage, visit: Visit): { outcome: PageOutcome; next?: Lead } {
    const { outcome } = visit;
    const reading = outcome.state === 'done' ? outcome.reading : null;
    const isOver = reading && this.#isList ? !this.#hasNews(reading, depth) : isPastTheEnd(visit);
    if (isOver && depth > 0) return { outcome: { ...outcome, state: 'empty', cause: 'range-end', reading: null } };
    if (!reading) return { outcome };
    return { outcome, next: { url: numbered(this.#range, depth + 1), type, kind: 'next', passes: {} } };
  }

  /** Notes a page's items: its rows, and the URLs that it leads to. Gives their digests. */
  note(place: number, rows: readonly Row[], urls: readonly string[]): string[] {
    // A heading is copied into each row, and may hold the page's own number.
    const number = new RegExp(`\\b${this.#range.from + place * this.#range.step}\\b`, 'g');
    const textOf = (row: Row): string =>
      Object.entries(row)
        .filter(([name]) => !this.#ofTheResponse.includes(name))
        .map(([name, value]) => JSON.stringify(value).replace(this.#singles.includes(name) ? number : /$^/, ''))
        .join();
    const isItem = (row: Row): boolean => this.#repeated.some((name) => (row[name] ?? null) !== null);
    const items = [...rows.filter(isItem).map(textOf), ...urls].map((text) => hash('sha1', text, 'base64url'));
    this.#seen.set(place, new Set(items));
    if (place > 2) this.#seen.delete(place - 2);
    return items;
  }

  #hasNews({ rows, links, sitemaps }: Reading, place: number): boolean {
    const earlier = [...this.#seen].filter(([at]) => at < place);
    const items = this.note(place, rows, [
      ...links.filter(({ kind }) => kind === 'item').map(({ url }) => url),
      ...sitemaps.map(({ sitemap }) => sitemap.urls.join()),
    ]);
    return items.some((item) => earlier.every(([, seen]) => !seen.has(item)));
  }
}

/** Some APIs, as WordPress's, call a number past their end a bad request. */
function isPastTheEnd({ outcome: { cause, status }, copy }: Visit): boolean {
  if (cause !== 'http-error' || status !== 400 || !copy) return PAST_THE_END.includes(cause);
  return /page[ _-]?number|invalid[ _-]page|out[ _-]of[ _-]range/i.test(Buffer.from(unpack(copy).body).toString());
}
