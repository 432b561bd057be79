import type { Element } from 'domhandler';
import { LRUCache } from 'lru-cache';

/** Tailwind's variants and arbitrary values say how a thing looks, and a post's classes list its subjects. */
const SAYS_NOTHING = /(?<!\S)(?:[^\s:[]*[:[]|(?:category|tag|product_cat|product_tag|has|with|no)-)\S*/g;

const words = new LRUCache<string, string>({
  maxSize: 500_000,
  sizeCalculation: (_, written) => written.length + 50,
  memoMethod: (written) =>
    written
      .replace(SAYS_NOTHING, '')
      .replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z]+/g, ' ')
      .toLowerCase(),
});

/** The words of the names that authors gave an element, in lower case between spaces: `ProductCard__title` has three. */
export function namesOf({ name, attribs }: Element): string {
  const given = [name.includes('-') && name, attribs.id, attribs.class, attribs['data-testid'], attribs.itemprop];
  const written = given.filter(Boolean).join(' ');
  return written && words.memo(written);
}
