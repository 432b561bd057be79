import { selectOne } from '../css.js';
import { saysItFailed } from '../formats/json-error.js';
import { isJsonPath, query } from '../formats/json-path.js';
import type { PageType, Value } from '../graph.js';
import type { AnyPage } from './matcher.js';

const at = ({ json }: AnyPage, path: string): Value[] => (json === undefined ? [] : query(path, json));

/** Null where the type declares no marker. */
export function hasMarker(page: AnyPage, { marker }: PageType): boolean | null {
  if (isJsonPath(marker)) return at(page, marker).some((value) => value !== null && value !== false);
  return marker === undefined ? null : selectOne(marker, page.root) !== null;
}

/** Whether the page says that it has nothing to list. Null where it has no way to. */
export function isEmptyPage(page: AnyPage, { empty, selectors }: PageType): boolean | null {
  // A failure often comes with an empty list.
  if (saysItFailed(page.json)) return empty === undefined ? null : false;
  if (isJsonPath(empty)) return at(page, empty).some(saysEmpty);
  if (empty !== undefined) return selectOne(empty, page.root) !== null;
  // A list with no items speaks for itself, as markup that is missing cannot.
  const lists = selectors.flatMap((selector) => {
    if (selector.kind === 'value' || selector.kind === 'sitemap' || (selector.kind === 'link' && selector.pagination))
      return [];
    const path =
      selector.css === null ? /^(\$.*?)(?:\[\*\]|(?<!\.)\.\*)/.exec(selector.json?.path ?? '')?.[1] : undefined;
    return [path === undefined ? [] : at(page, path)];
  });
  const isEmptyList = (value: Value): boolean => Array.isArray(value) && value.length === 0;
  return (lists.length > 0 && lists.every((found) => found.length > 0 && found.every(isEmptyList))) || null;
}

/** A path may name a list, a count, or a flag or notice that only an empty page has. */
function saysEmpty(value: Value): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return typeof value === 'number' || /^\d+$/.test(String(typeof value === 'string' && value))
    ? Number(value) === 0
    : Boolean(value);
}
