// The paths into a page's data that are like another.
import { distance } from 'fastest-levenshtein';
import { isObject } from '../formats/json.js';
import type { Row, Value } from '../graph.js';
import { typesOf } from '../json-ld.js';
import { unlikeness } from './spelling.js';

const MAX_PATHS = 20_000;
/** The items of a list are alike, so the first few show its keys. */
const MAX_ITEMS = 20;

/** The likeliest first. */
export function jsonPathVariants(path: string, documents: readonly Value[]): string[] {
  const step = (key: string) => (/^[a-z_]\w*$/i.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`);
  const paths = new Set<string>();
  for (const document of documents) addPaths(paths, '$', document, step, '[*]');
  const wantsItems = (each: string) => /\*\]?$/.test(each);
  const alike = [...paths].filter((each) => wantsItems(each) === wantsItems(path));
  // Any list may be the one that was meant, whatever it is called.
  const lists = wantsItems(path) ? alike.sort((a, b) => a.length - b.length) : [];
  return [...ranked(path, alike), ...lists];
}

/** The same, for a path such as `Product.offers.price`. */
export function schemaPathVariants(path: string, nodes: readonly Row[]): string[] {
  const paths = new Set<string>();
  for (const node of nodes) for (const type of typesOf(node)) addPaths(paths, type, node, (key) => `.${key}`, '');
  return ranked(path, [...paths]);
}

function addPaths(paths: Set<string>, path: string, value: Value, step: (key: string) => string, each: string): void {
  if (paths.size >= MAX_PATHS) return;
  paths.add(path);
  if (isObject(value))
    for (const [key, part] of Object.entries(value)) addPaths(paths, path + step(key), part, step, each);
  else if (Array.isArray(value))
    for (const item of value.slice(0, MAX_ITEMS)) addPaths(paths, path + each, item, step, each);
}

/** Those that end in a like key, by how alike they are as a whole. */
function ranked(written: string, paths: readonly string[]): string[] {
  const lastKey = (path: string) => path.match(/[\p{L}_@][\p{L}\d_@-]*/gu)?.at(-1) ?? '';
  const wanted = lastKey(written);
  return paths
    .flatMap((path) => {
      const cost = unlikeness(wanted, lastKey(path));
      return cost === null ? [] : { path, cost: cost + distance(written, path) / (written.length + path.length) };
    })
    .sort((a, b) => a.cost - b.cost)
    .map(({ path }) => path);
}
