import render from 'dom-serializer';
import type { Element, ParentNode } from 'domhandler';
import { type Cell, Cells } from './cells.js';
import { ownColumns } from './columns.js';
import { selectAll } from './css.js';
import type { Page } from './document.js';
import type { LinkSelector, Row, Selector, SitemapSelector, TableSelector, Value, ValueSelector } from './graph.js';
import { jsonLdNodes, jsonLdValues } from './json-ld.js';
import { meter } from './limits.js';
import { absolute, fetchable, linkTarget } from './links.js';
import { tableRows } from './table.js';
import { textOf } from './text.js';
import { childElements, isElement } from './walk.js';

/** A column's name and its cell or, for a list, cells. */
type Entry = readonly [name: string, content: Cell | readonly Cell[]];

/** A row before its cells are refined. One that leads on is passed to the next page instead of being written. */
export interface Draft {
  readonly entries: readonly Entry[];
  readonly leadsTo?: { readonly url: string; readonly page: string } | SitemapSelector;
}

interface Siblings {
  readonly singles: Entry[];
  readonly rows: Draft[];
}

/** Runs selectors on one page by the row rules in graph.ts. */
export class RowReader {
  readonly cells = new Cells();
  readonly nextPages: { url: string; page: string | undefined; passes: readonly string[] }[] = [];
  readonly #page: Page;
  readonly #count: ReturnType<typeof meter>;
  #jsonLd: Row[] | undefined;

  constructor(page: Page) {
    this.#page = page;
    this.#count = meter(page.url);
  }

  rows(selectors: readonly Selector[], scope: ParentNode): Draft[] {
    const found: Siblings = { singles: [], rows: [] };
    for (const selector of selectors) this.#read(selector, scope, found);
    if (found.rows.length > 0)
      return found.rows.map((row) => ({ ...row, entries: [...found.singles, ...row.entries] }));
    return [{ entries: [...ownColumns(selectors).map((name): Entry => [name, { value: null }]), ...found.singles] }];
  }

  #read(selector: Selector, scope: ParentNode | null, found: Siblings): void {
    if (selector.kind === 'sitemap') {
      if (scope) found.rows.push({ entries: [], leadsTo: selector });
    } else if (selector.kind === 'value') this.#value(selector, scope, found);
    else if (selector.kind === 'link') this.#link(selector, scope, found);
    else if (selector.kind === 'table') this.#table(selector, scope, found);
    else if (selector.multiple) {
      for (const match of matches(selector.css, scope, true).slice(0, selector.limit || undefined)) {
        for (const row of this.rows(selector.children, match)) found.rows.push(row);
      }
    } else {
      const [match = null] = matches(selector.css, scope, false);
      for (const child of selector.children) this.#read(child, match, found);
    }
  }

  #value(selector: ValueSelector, scope: ParentNode | null, found: Siblings): void {
    const { name, list, css, multiple } = selector;
    if (typeof list === 'object') {
      const value = matches(css, scope, true).map((match) => ({
        [name]: this.#count(textOf(match)),
        ...(list.attribute ? { [`${name}-${list.attribute}`]: attributeOf(match, list.attribute) ?? null } : {}),
      }));
      found.singles.push([name, { value }]);
      return;
    }
    const cells = this.#values(selector, scope, Boolean(list || multiple)).map((value) =>
      this.cells.add(selector, value),
    );
    if (list) found.singles.push([name, cells]);
    else if (multiple) for (const cell of cells) found.rows.push({ entries: [[name, cell]] });
    else found.singles.push([name, cells[0] ?? { value: null }]);
  }

  #values({ read, css, number }: ValueSelector, scope: ParentNode | null, all: boolean): Value[] {
    if (read.from === 'json-ld') {
      this.#jsonLd ??= jsonLdNodes(this.#page);
      return jsonLdValues(this.#jsonLd, read.path).slice(0, all ? undefined : 1);
    }
    if (read.from === 'response') return [];
    const valueIn = (match: Element): Value => {
      if (read.from === 'attribute') return attributeOf(match, read.attribute) ?? null;
      if (read.from === 'url')
        return absolute(attributeOf(match, read.attribute), this.#page.baseOf(match))?.href ?? null;
      if (read.from === 'html') return render(match.children, { encodeEntities: 'utf8' }).trim() || null;
      return textOf(match, number !== undefined);
    };
    return matches(css, scope, all).map((match) => this.#count(valueIn(match)));
  }

  #link(selector: LinkSelector, scope: ParentNode | null, found: Siblings): void {
    const { name, page, multiple } = selector;
    for (const match of matches(selector.css, scope, multiple)) {
      const target = linkTarget(match, selector.source, this.#page.baseOf(match));
      const url = fetchable(target, this.#page.isRendered);
      this.#count(target?.href ?? null);
      const entries: Entry[] = [];
      if (name !== undefined)
        entries.push([name, { value: this.#count(textOf(match)) }], [`${name}-href`, { value: target?.href ?? null }]);
      if (selector.pagination) {
        if (url) this.nextPages.push({ url, page, passes: selector.passes ?? [] });
      } else if (page !== undefined) {
        if (url) found.rows.push({ entries, leadsTo: { url, page } });
      } else if (multiple) found.rows.push({ entries });
      else found.singles.push(...entries);
    }
  }

  #table(selector: TableSelector, scope: ParentNode | null, found: Siblings): void {
    for (const table of matches(selector.css, scope, selector.multiple)) {
      for (const row of tableRows(table, selector)) {
        const entries = selector.columns.map((column, at): Entry => {
          const cell = row[at];
          return [
            column.name,
            this.cells.add(column, cell ? this.#count(textOf(cell, column.number !== undefined)) : null),
          ];
        });
        found.rows.push({ entries });
      }
    }
  }
}

function matches(css: string | null, scope: ParentNode | null, all: boolean | undefined): Element[] {
  if (!scope) return [];
  if (css === null) return isElement(scope) ? [scope] : childElements(scope);
  return selectAll(css, scope, all ? undefined : 1);
}

function attributeOf({ attribs }: Element, name: string): string | undefined {
  return Object.hasOwn(attribs, name.toLowerCase()) ? attribs[name.toLowerCase()] : undefined;
}
