import type { Start } from '../extract/graph.js';
import { type Report, unknownPage } from './compile.js';
import type { ProjectFile } from './schema.js';
import { urlProblem } from './values.js';

export function compileStarts({ start = [], pages = {} }: ProjectFile, report: Report): readonly Start[] {
  return start.map(({ url, sitemap, page, ...filters }, index): Start => {
    const at = ['start', index];
    const unknown = unknownPage(page, pages);
    if (unknown) report([...at, 'page'], unknown);
    if ((url === undefined) === (sitemap === undefined)) report(at, 'Give either "url" or "sitemap" in each entry.');
    if (url !== undefined) {
      for (const key of Object.keys(filters)) report([...at, key], 'This filters a sitemap, not a url. Remove it.');
      return { url: new URL(url).href, page };
    }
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
