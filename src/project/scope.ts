import { patternMatches } from '../robots/pattern.js';
import { targetOf } from '../robots/target.js';
import type { Project } from './types.js';

/** A list of URLs may bring thousands of origins, and every URL is looked up. */
const originSets = new WeakMap<readonly string[], ReadonlySet<string>>();

/** The scope bounds pages. It does not bound robots.txt, sitemaps or a page's own assets. */
export function isInScope({ origins, paths }: Project['scope'], url: URL): boolean {
  if (!originSets.has(origins)) originSets.set(origins, new Set(origins));
  if (!originSets.get(origins)?.has(url.origin)) return false;
  const target = targetOf(url.href);
  return paths.some((pattern) => patternMatches(pattern, target));
}

export function isExcluded({ exclude }: Project['scope'], url: URL): boolean {
  if (!exclude) return false;
  const target = targetOf(url.href);
  return exclude.some((pattern) => patternMatches(pattern, target));
}

export const isWanted = (scope: Project['scope'], url: URL): boolean =>
  isInScope(scope, url) && !isExcluded(scope, url);
