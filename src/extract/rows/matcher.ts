import type { Element, ParentNode } from 'domhandler';
import { textContent } from 'domutils';
import { selectAll, selectOne } from '../css.js';
import { type Page, parsePage } from '../document.js';
import { jsonIn } from '../formats/json.js';
import { query } from '../formats/json-path.js';
import type { Extractor, Matching, Value } from '../graph.js';
import { runExtractor } from '../libraries.js';
import type { ParsedResponse } from '../response.js';
import { isVisible } from '../values/hidden.js';
import { childElements, isElement } from '../walk.js';

export interface JsonMatch {
  readonly json: Value;
}
export type Match = Element | JsonMatch;
/** Where a selector searches. Null is a parent that was not found. */
export type Scope = ParentNode | JsonMatch | null;
export type AnyPage = Page & Partial<ParsedResponse>;

export const isJson = (scope: NonNullable<Scope>): scope is JsonMatch => 'json' in scope;

export function attributeOf({ attribs }: Element, name: string): string | undefined {
  return Object.hasOwn(attribs, name.toLowerCase()) ? attribs[name.toLowerCase()] : undefined;
}

/** The body of the page that a piece of HTML makes. Rows and cells would be lost outside a table. */
export function fragmentOf(html: string, url: string): Element {
  const body = /^\s*<t[rdh][\s>]/i.test(html) ? `<body><table>${html}</table>` : `<body>${html}`;
  return selectOne('body', parsePage({ url, headers: {}, body }).root) as Element;
}

/** Finds what selectors match on one page, and keeps count. */
export class Matcher {
  readonly counts = new Map<object, number>();
  readonly #page: AnyPage;
  readonly #countsAll: boolean;
  /** Many fields may read one script, string or extractor. */
  readonly #parsed = new Map<Element | JsonMatch | Extractor, Map<string, unknown>>();

  constructor(page: AnyPage, countsAll: boolean) {
    this.#page = page;
    this.#countsAll = countsAll;
  }

  matches(selector: Matching & { readonly visible?: boolean }, scope: Scope, all: boolean | undefined): Match[] {
    const limit = all || this.#countsAll ? undefined : 1;
    const found = scope ? this.#find(selector, scope, limit) : [];
    this.count(selector, found.length);
    return all ? found : found.slice(0, 1);
  }

  count(selector: object, more: number): void {
    this.counts.set(selector, (this.counts.get(selector) ?? 0) + more);
  }

  #find(selector: Matching & { readonly visible?: boolean }, scope: NonNullable<Scope>, limit?: number): Match[] {
    const { css, json, visible } = selector;
    if (json) {
      const values = this.#documents(selector, scope).flatMap((document) => query(json.path, document, limit));
      return values.slice(0, limit).map((value) => ({ json: value }));
    }
    if (css === null && isJson(scope)) return [scope];
    return visible ? this.#elements(css, scope).filter(isVisible).slice(0, limit) : this.#elements(css, scope, limit);
  }

  #elements(css: string | null, scope: NonNullable<Scope>, limit?: number): Element[] {
    if (!isJson(scope))
      return css !== null ? selectAll(css, scope, limit) : isElement(scope) ? [scope] : childElements(scope);
    const { json } = scope;
    if (typeof json !== 'string') return [];
    return this.#elements(
      css,
      this.#once(scope, '', () => fragmentOf(json, this.#page.url)),
      limit,
    );
  }

  /** The JSON that a selector's path starts from. */
  #documents({ css, json, extract }: Matching, scope: NonNullable<Scope>): Value[] {
    if (extract) return [this.#once(extract, '', () => runExtractor(extract, this.#page))];
    if (css === null && isJson(scope)) return [scope.json];
    if (css === null && scope === this.#page.root) return this.#page.json === undefined ? [] : [this.#page.json];
    const { attribute, variable } = json ?? {};
    return this.#elements(css, scope).flatMap((element) =>
      this.#once(element, `${attribute} ${variable}`, () =>
        jsonIn((attribute ? attributeOf(element, attribute) : textContent(element)) ?? '', variable),
      ),
    );
  }

  #once<T>(source: Element | JsonMatch | Extractor, key: string, parse: () => T): T {
    const known = this.#parsed.get(source) ?? new Map<string, unknown>();
    this.#parsed.set(source, known);
    if (!known.has(key)) known.set(key, parse());
    return known.get(key) as T;
  }
}
