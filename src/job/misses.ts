import type { PageType, SelectorMatches } from '../extract/graph.js';
import { readInTime } from '../extract/limits.js';
import { describeMiss, nearMisses } from '../extract/near-misses.js';
import { parseResponse } from '../extract/response.js';
import { unpack } from '../load/pack.js';
import type { PackedCopy, Reading } from '../model/page.js';
import type { Project } from '../project/types.js';

/** An empty marker is meant to find nothing on most pages. */
export const unmatchedIn = ({ matches }: Reading): SelectorMatches[] =>
  matches.filter(({ count, role }) => count === 0 && role !== 'empty');

/** For each selector that found nothing, a sentence that says what on the page is near it. */
export function describeMisses(
  { graph, encoding }: Project,
  typeName: string,
  copy: PackedCopy,
  missed: readonly SelectorMatches[],
): string[] {
  if (missed.length === 0) return [];
  const type = graph.pages[typeName] as PageType;
  const { url, headers, body, views } = unpack(copy);
  return readInTime(url, () => {
    const page = parseResponse({ url, headers, body: views?.[0] ?? body, encoding }, type);
    return missed.map((miss) => describeMiss(miss, nearMisses(page, type, miss)));
  });
}
