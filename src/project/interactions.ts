import type { Selector } from '../extract/graph.js';

export const DEFAULT_REPEATS = 100;
export const MAX_REPEATS = 1000;

/** All that these selectors read, as one selector, so that a clock or an advert elsewhere is not taken for news. */
export function watching(selectors: readonly Selector[]): { watch?: string } {
  const parts = selectors.flatMap((selector) => {
    if (selector.kind !== 'value') return selector.kind === 'sitemap' ? [] : selector.css;
    return selector.read.from === 'response' ? [] : [selector, ...(selector.fallbacks ?? [])].map(({ css }) => css);
  });
  return parts.length === 0 || parts.includes(null) ? {} : { watch: [...new Set(parts)].join(', ') };
}
