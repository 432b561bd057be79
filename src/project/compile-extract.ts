import type { Extractor, LinkSelector, Selector, ValueSelector } from '../extract/graph.js';
import { type Context, compileField, namesPlace } from './compile-field.js';
import type { Contents } from './page-schema.js';

const KEYS: Record<Extractor, readonly string[]> = {
  product: ['name', 'price', 'currency', 'sku', 'brand', 'availability', 'image'],
  article: ['title', 'author', 'published', 'text', 'markdown'],
  list: ['url', 'title', 'price', 'image'],
};

type Fields = NonNullable<Contents['fields']>;

/**
 * Writes an extractor out as selectors over what it finds. A field of the same name takes a key's place or, if it says
 * nowhere to look, only adds its options. Returns the fields that are left, too.
 */
export function compileExtract(
  extract: Extractor,
  fields: Fields,
  itemLinks: readonly LinkSelector[],
  contextOf: (name: string) => Context,
): { selectors: Selector[]; rest: Fields } {
  const rest = new Map(Object.entries(fields));
  const values = KEYS[extract].flatMap((name): ValueSelector[] => {
    const written = rest.get(name) ?? {};
    if (typeof written === 'string' || namesPlace(written)) {
      if (extract === 'list') return [];
      rest.delete(name);
      return [compileField(name, written, contextOf(name))];
    }
    rest.delete(name);
    const selector = compileField(name, { ...written, json: `$.${name}` }, contextOf(name));
    return [extract === 'list' ? selector : { ...selector, extract }];
  });
  const items = { css: null, json: { path: '$.items[*]' }, extract, multiple: true };
  const selectors: Selector[] =
    extract === 'list' ? [{ kind: 'element', ...items, children: [...values, ...itemLinks] }] : values;
  return { selectors, rest: Object.fromEntries(rest) };
}
