// Before a page counts as gone from a sitemap, the file that had listed it is read once more.
import { hadData } from '../../db/earlier.js';
import { memoryOf, runRow } from '../../db/runs.js';
import { finishSitemap, type RunSitemap, sitemapsOf } from '../../db/sitemaps.js';
import { countsByFinder } from '../../db/working-pages.js';
import type { DoubtParts } from './parts.js';

/** A sitemap to read again: some of its files or, with null, all. */
export interface Reread {
  readonly sitemap: RunSitemap;
  readonly files: readonly string[] | null;
}

/** The files that had listed pages which this run has not found. An empty name is for a page that something else found first. */
function filesWithLosses({ store, baseline }: DoubtParts): Set<string> {
  const files = new Set<string>();
  for (const page of baseline.accepted?.missingFrom(store.run) ?? [])
    if (hadData(page) && page.startLinks.some(([, kind]) => kind === 'sitemap') && store.wants(page.url))
      files.add(page.foundOn ?? '');
  return files;
}

export function sitemapsToReread(parts: DoubtParts, mayReread: (sitemap: RunSitemap) => boolean): Reread[] {
  const { db, run } = parts.store;
  const sitemaps = sitemapsOf(db, run).filter(({ isRead }) => isRead);
  const candidates = sitemaps.filter(mayReread);
  if (candidates.length === 0) return [];
  const withLosses = filesWithLosses(parts);
  const hasLostFile = [...withLosses].some((file) => !sitemaps.some(({ files }) => files.includes(file)));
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
  const withLosses = sitemaps.length > 0 ? filesWithLosses(parts) : new Set<string>();
  if (withLosses.size === 0 || !baseline.accepted) return;
  const counts = countsByFinder(db, run);
  const { sitemapIndexes = {} } = memoryOf(runRow(db, run));
  const hadPages = new Set<string | null>();
  for (const { foundOn } of baseline.accepted.each()) hadPages.add(foundOn);
  const { sitemapIndexes: earlierIndexes = {} } = baseline.accepted.memory;
  const indexes = sitemapsOf(db, baseline.accepted.id).flatMap(({ files }) =>
    files.filter((file) => earlierIndexes[file] || !hadPages.has(file)),
  );
  const hasLostFile = [...withLosses].some((file) => !sitemaps.some(({ files }) => files.includes(file)));
  for (const sitemap of sitemaps) {
    const { files, problems } = sitemap;
    const isBare = !files.some((file) => counts.has(file));
    const doubtful = files.filter((file) => {
      if (problems.some(({ url }) => url === file) || (sitemapIndexes[file] && !isBare)) return false;
      return counts.has(file)
        ? hasLostFile && indexes.includes(file) && file === files[0]
        : withLosses.has(file) || (hasLostFile && isBare);
    });
    const more = doubtful.map((url) => ({
      url,
      text: `The sitemap ${url} lists nothing of what it did, so its pages count as unseen.`,
    }));
    if (more.length > 0) finishSitemap(db, { ...sitemap, problems: [...problems, ...more] });
  }
}
