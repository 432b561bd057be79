import { distance } from 'fastest-levenshtein';

const MAX_LENGTH = 200;

const bare = (name: string): string => name.toLowerCase().replace(/[-_\s]/g, '');

/** From 0, for another case or separator, to 1. Null if one is neither a slip for the other nor a part of it. */
export function unlikeness(written: string, found: string): number | null {
  if (written.length > MAX_LENGTH || found.length > MAX_LENGTH) return null;
  const [a, b] = [bare(written), bare(found)];
  const longest = Math.max(a.length, b.length, 1);
  const isSwap = a.length === b.length && [...a].sort().join() === [...b].sort().join();
  const edits = distance(a, b) - Number(isSwap && a !== b);
  if (edits <= longest / 3) return edits / longest;
  return Math.min(a.length, b.length) >= 3 && (a.includes(b) || b.includes(a)) ? 0.35 + edits / longest / 2 : null;
}

/** The few names that are most like `written`, with how unlike it each is. */
export function nearest(written: string, names: Iterable<string>): { name: string; cost: number }[] {
  return [...names]
    .flatMap((name) => {
      const cost = name === written ? null : unlikeness(written, name);
      return cost === null ? [] : { name, cost };
    })
    .sort((a, b) => a.cost - b.cost)
    .slice(0, 5);
}
