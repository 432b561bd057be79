import type { Lead, PageQueue } from '../db/queue.js';
import { addSitemap } from '../db/sitemaps.js';
import type { Start } from '../extract/graph.js';
import type { PageOutcome, QueuedPage } from '../model/page.js';
import { pageAddress } from '../page-address.js';
import { numberedUrl } from '../project/starts.js';
import type { Project } from '../project/types.js';

type Range = NonNullable<Start['range']>;

/** The open ranges, by the first page of each. */
export type OpenRanges = ReadonlyMap<number, Range>;

const numbered = ({ template, from, step }: Range, place: number): string => numberedUrl(template, from + place * step);
const ENDS_A_RANGE = ['gone', 'no-data', 'no-items'];

/** Queues the starts. Doing so again, on a resume, adds only what is new. No range is queued past `limit` pages. */
export function seed(queue: PageQueue, { driver }: Project, starts: readonly Start[], limit: number): OpenRanges {
  const open = new Map<number, Range>();
  const address = (url: string): string => pageAddress(new URL(url), driver === 'fulljs');
  for (const start of starts) {
    const { page: type, inherited: passes = {}, range } = start;
    if ('sitemap' in start) {
      addSitemap(queue.db, queue.run, { sitemap: start.sitemap, type, passes });
      continue;
    }
    const list = queue.add({ url: address(start.url), type, passes, kind: 'item' }, null);
    if (!range) continue;
    if (range.to === undefined) open.set(list, range);
    for (let depth = 1; depth <= limit && range.from + depth * range.step <= (range.to ?? 0); depth++) {
      queue.add({ url: address(numbered(range, depth)), type, passes, kind: 'item', place: { list, depth } }, null);
    }
  }
  return open;
}

/** An open range goes on while its pages give rows, and a later page with none is its end, not a failure. */
export function alongRange(
  ranges: OpenRanges,
  page: QueuedPage,
  outcome: PageOutcome,
): { outcome: PageOutcome; next?: Lead } {
  const range = ranges.get(page.list);
  if (!range) return { outcome };
  if (page.depth > 0 && ENDS_A_RANGE.includes(outcome.cause ?? '')) {
    return { outcome: { ...outcome, state: 'empty', cause: 'range-end', reading: null } };
  }
  if (outcome.state !== 'done') return { outcome };
  return { outcome, next: { url: numbered(range, page.depth + 1), type: page.type, kind: 'next', passes: {} } };
}
