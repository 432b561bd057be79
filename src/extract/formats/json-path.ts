import type { JSONPathEnvironment, JSONPathQuery, JSONValue } from 'json-p3';
import { LRUCache } from 'lru-cache';
import type { Value } from '../graph.js';
import { jsonP3 } from '../on-demand.js';
import { MAX_JSON_DEPTH } from './json.js';

let environment: JSONPathEnvironment | undefined;
const compiled = new LRUCache<string, JSONPathQuery>({
  max: 1000,
  memoMethod(path) {
    environment ??= new (jsonP3().JSONPathEnvironment)({ maxRecursionDepth: MAX_JSON_DEPTH + 2 });
    return environment.compile(path);
  },
});

export const isJsonPath = (selector: string | undefined): selector is `$${string}` =>
  selector?.startsWith('$') === true;

/** The matches of an RFC 9535 path. */
export function query(path: string, json: Value, limit = Number.POSITIVE_INFINITY): Value[] {
  const found: Value[] = [];
  for (const { value } of compiled.memo(path).lazyQuery(json as JSONValue)) {
    if (found.push(value as Value) >= limit) break;
  }
  return found;
}

/** The keys and indexes that lead to each match. */
export const locate = (path: string, json: Value): (string | number)[][] =>
  compiled
    .memo(path)
    .query(json as JSONValue)
    .locations();

/** Why `path` cannot be used, as a clause with no full stop, or null if it can. */
export function jsonPathProblem(path: string): string | null {
  if (!isJsonPath(path)) return 'it does not start with $';
  try {
    compiled.memo(path);
    return null;
  } catch (error) {
    return (error as Error).message.replace(/ \('.*':\d+\)$/s, '');
  }
}
