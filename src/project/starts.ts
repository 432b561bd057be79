import { resolve } from 'node:path';
import type { Start } from '../extract/graph.js';
import { type Report, unknownPage } from './compile.js';
import { scopeProblem } from './cross-checks.js';
import type { ProjectFile } from './schema.js';
import { urlProblem } from './values.js';

/** A list is read only once the rest of the project file is right. */
export type Entry = Start | { readonly list: string; readonly page: string };

export const numberedUrl = (template: string, n: number): string => new URL(template.replaceAll('{n}', String(n))).href;

export function compileStarts({ start = [], pages = {} }: ProjectFile, report: Report): readonly Entry[] {
  return start.map(({ url, urls: list, sitemap, range, page, ...filters }, index): Entry => {
    const at = ['start', index];
    const unknown = unknownPage(page, pages);
    if (unknown) report([...at, 'page'], unknown);
    if ([url, list, sitemap].filter(Boolean).length !== 1)
      report(at, 'Give either "url", "urls" or "sitemap" in each entry.');
    if (list?.includes('://'))
      report([...at, 'urls'], 'This takes the path of a file of URLs. For one page, write "url".');
    if (url || list) {
      for (const key of Object.keys(filters)) report([...at, key], 'This filters a sitemap, not a url. Remove it.');
    }
    if (range && !url?.includes('{n}')) report([...at, 'range'], 'Put {n} in the url, where the number goes.');
    if (range?.to !== undefined && range.to < range.from)
      report([...at, 'range', 'to'], 'A range counts up, and this is below "from".');
    if (url && range) {
      const { from, to, step } = range;
      return {
        url: numberedUrl(url, from),
        page,
        range: { template: url, from, step, ...(to !== undefined && { to }) },
      };
    }
    if (url) return { url: new URL(url).href, page };
    if (list) return { list, page };
    const urls = sitemap === undefined || sitemap === 'robots' ? [] : [sitemap];
    const [problem] = urls.map(urlProblem);
    if (problem) report([...at, 'sitemap'], `${problem} For the sitemaps that robots.txt lists, write "robots".`);
    const { match, regex, minPriority } = filters;
    return {
      page,
      sitemap: { urls, ...(match && { match }), ...(regex && { regex }), ...(minPriority && { minPriority }) },
    };
  });
}

/** Puts each list's URLs in its place. */
export async function expandLists(
  entries: readonly Entry[],
  folder: string,
  scope: ProjectFile['scope'],
): Promise<Start[]> {
  const starts: Start[] = [];
  for (const entry of entries) {
    if (!('list' in entry)) {
      starts.push(entry);
      continue;
    }
    const { readUrlList } = await import('./url-list/read.js');
    for (const { url, values } of await readUrlList(resolve(folder, entry.list), (url) => scopeProblem(scope, url))) {
      starts.push({ url, page: entry.page, inherited: values, listed: true });
    }
  }
  return starts;
}
