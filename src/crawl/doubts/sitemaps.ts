// Before a page counts as gone from a sitemap, the file that had listed it is read once more.
import { hadData } from '../../db/earlier.js';
import { memoryOf, remember, runRow } from '../../db/runs.js';
import { finishSitemap, type RunSitemap, sitemapsOf } from '../../db/sitemaps.js';
import { countsByFinder } from '../../db/working-pages.js';
import type { DoubtParts } from './parts.js';

/** A sitemap to read again: some of its files or, with null, all. */
export interface Reread {
  readonly sitemap: RunSitemap;
  readonly files: readonly string[] | null;
}

/** How many of the pages that each file had listed this run has not found. An empty name is for those that something else found first. */
function lossesByFile({ store, baseline }: DoubtParts): Map<string, number> {
  const losses = new Map<string, number>();
  for (const page of baseline.accepted?.missingFrom(store.run) ?? [])
    if (hadData(page) && page.startLinks.some(([, kind]) => kind === 'sitemap') && store.wants(page.url))
      losses.set(page.foundOn ?? '', (losses.get(page.foundOn ?? '') ?? 0) + 1);
  return losses;
}

/** The files with losses that no sitemap has led to in this run. */
const lostFiles = (losses: ReadonlyMap<string, number>, sitemaps: readonly RunSitemap[]): string[] =>
  [...losses.keys()].filter((file) => !sitemaps.some(({ files }) => files.includes(file)));

export function sitemapsToReread(parts: DoubtParts, mayReread: (sitemap: RunSitemap) => boolean): Reread[] {
  const { db, run } = parts.store;
  const sitemaps = sitemapsOf(db, run).filter(({ isRead }) => isRead);
  const candidates = sitemaps.filter(mayReread);
  if (candidates.length === 0) return [];
  const withLosses = lossesByFile(parts);
  const hasLostFile = lostFiles(withLosses, sitemaps).length > 0;
  const counts = countsByFinder(db, run);
  return candidates.flatMap((sitemap): Reread | [] => {
    const failed = sitemap.problems.flatMap(({ url }) => url ?? []);
    const isBare = !sitemap.files.some((file) => counts.has(file)) && !parts.baseline.accepted;
    if (hasLostFile || isBare || failed.some((url) => !counts.has(url) && url === sitemap.files[0]))
      return { sitemap, files: null };
    const files = sitemap.files.filter((file) => withLosses.has(file) || failed.includes(file));
    return files.length > 0 ? { sitemap, files } : [];
  });
}

/**
 * After the second reading, a file that has lost every page of its own is still no evidence that they have gone: a script
 * that fails writes an empty list, and a cache may give one file for another.
 */
export function doubtEmptiedFiles(parts: DoubtParts): void {
  const { store, baseline } = parts;
  const { db, run } = store;
  const sitemaps = sitemapsOf(db, run).filter(({ isRead }) => isRead);
  const withLosses = sitemaps.length > 0 ? lossesByFile(parts) : new Map<string, number>();
  if (withLosses.size === 0 || !baseline.accepted) return;
  const counts = countsByFinder(db, run);
  const { sitemapIndexes = {} } = memoryOf(runRow(db, run));
  const hadPages = new Map<string | null, number>();
  for (const { foundOn } of baseline.accepted.each()) hadPages.set(foundOn, (hadPages.get(foundOn) ?? 0) + 1);
  const { sitemapIndexes: earlierIndexes = {} } = baseline.accepted.memory;
  const indexes = sitemapsOf(db, baseline.accepted.id).flatMap(({ files }) =>
    files.filter((file) => earlierIndexes[file] || !hadPages.has(file)),
  );
  const lost = lostFiles(withLosses, sitemaps);
  const hasLostFile = lost.length > 0;
  // An index that has really become one file lists what its files did. Until it does, it is still expected to be an index.
  const isStillDue = lost.some((file) => (withLosses.get(file) ?? 0) > (hadPages.get(file) ?? Infinity) / 2);
  for (const sitemap of sitemaps) {
    const { files, problems } = sitemap;
    const isBare = !files.some((file) => counts.has(file));
    const doubtful = files.filter((file) => {
      if (problems.some(({ url }) => url === file) || (sitemapIndexes[file] && !isBare)) return false;
      return counts.has(file)
        ? hasLostFile && indexes.includes(file) && file === files[0]
        : withLosses.has(file) || (hasLostFile && isBare);
    });
    for (const file of isStillDue ? doubtful.filter((file) => indexes.includes(file)) : [])
      remember(db, run, { sitemapIndexes: { [file]: true } });
    const more = doubtful.map((url) => ({
      url,
      text: `The sitemap ${url} lists nothing of what it did, so its pages count as unseen.`,
    }));
    if (more.length > 0) finishSitemap(db, { ...sitemap, problems: [...problems, ...more] });
  }
}
