import { listReviews, robotsFileOf } from '../db/reviews.js';
import type { Gate, SiteRules } from '../gate/types.js';
import type { Project } from '../project/types.js';
import { parseRobots } from '../robots/parse.js';
import { cleanUrl, isSite } from '../sitemap/walk.js';
import { reviewedHash } from './changes.js';
import { isRead, siteOf } from './sites.js';

const saysNothing = ({ groups, sitemaps }: SiteRules['robots']): boolean => groups.length + sitemaps.length === 0;

/** Where a robots.txt is missing or says nothing: the sitemaps in the last reviewed one that said anything. */
async function onceNamed(project: Project, { origin, robots, version }: SiteRules): Promise<string[]> {
  if (!saysNothing(robots)) return [];
  const reviews = (await listReviews(project)).reverse();
  for (const sha256 of new Set(reviews.flatMap((review) => reviewedHash(review, origin) ?? []))) {
    const earlier = parseRobots((await robotsFileOf(project, sha256)) ?? '');
    if (!saysNothing(earlier)) return earlier.sitemaps.flatMap(({ url }) => cleanUrl(url, version.url)?.href ?? []);
  }
  return [];
}

/** The sitemaps that a walk from these starts cannot find, for want of a robots.txt. Their pages may well be there. */
export async function lostSitemaps(
  project: Project,
  gate: Gate,
  starts: readonly string[],
  signal: AbortSignal,
): Promise<string[]> {
  const lost: string[] = [];
  for (const { origin } of starts.map((start) => new URL(start)).filter(isSite)) {
    const site = await siteOf(gate, origin, { signal });
    if (isRead(site)) lost.push(...(await onceNamed(project, site)));
  }
  return lost;
}
