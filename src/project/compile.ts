import { quote } from '../errors.js';
import type { Graph, Interaction, Selector, ValueSelector } from '../extract/graph.js';
import { watching } from './interactions.js';
import type { ColumnEntry, Contents, FieldEntry, InteractionEntry } from './page-schema.js';
import type { ProjectFile } from './schema.js';

export type Path = readonly (string | number)[];
/** Notes a mistake in the value at a path. */
export type Report = (path: Path, message: string) => void;

export function unknownPage(page: string, pages: object): string | null {
  if (Object.hasOwn(pages, page)) return null;
  const known = Object.keys(pages).slice(0, 20).map(quote).join(', ');
  return `No page type is named ${quote(page)}. Add it under "pages"${known && `, or use one of: ${known}`}.`;
}

/** Turns `pages` into the selector graph's page types. */
export function compilePages({ pages = {}, locale, driver }: ProjectFile, report: Report): Graph['pages'] {
  function checkPage(page: string, path: Path): void {
    const problem = unknownPage(page, pages);
    if (problem) report([...path, 'page'], problem);
  }

  function reading(entry: FieldEntry | ColumnEntry, path: Path): Pick<ValueSelector, 'regex' | 'number' | 'required'> {
    if (entry.locale && entry.type !== 'number') {
      report([...path, 'locale'], 'Only a number has a locale. Add "type: number", or remove this.');
    }
    return {
      ...(entry.regex !== undefined && { regex: { source: entry.regex } }),
      ...(entry.type === 'number' && { number: { locale: entry.locale ?? locale ?? null } }),
      ...(entry.required && { required: true }),
    };
  }

  function selectorsOf(contents: Contents, own: string, path: Path): Selector[] {
    const isPage = path.length === 2;
    const fields = Object.entries(contents.fields ?? {}).map(([name, written]): Selector => {
      const entry = typeof written === 'string' ? { css: written } : written;
      const at = [...path, 'fields', name];
      const problem = fieldProblem(entry, isPage);
      if (problem) report(at, problem);
      const list = entry.multiple && { list: 'values' as const };
      return { kind: 'value', name, css: entry.css ?? null, read: readOf(entry), ...reading(entry, at), ...list };
    });
    const elements = (contents.each ?? []).map(({ css, limit, ...inner }, index): Selector => {
      const at = [...path, 'each', index];
      const children = selectorsOf(inner, own, at);
      if (children.length === 0)
        report(at, 'Nothing is read from this element. Add "fields" or "follow" beside its css.');
      return { kind: 'element', css, multiple: true, children, ...(limit && { limit }) };
    });
    const tables = (contents.tables ?? []).map(({ css, headerRow, dataRows, ...table }, index): Selector => {
      const at = [...path, 'tables', index, 'columns'];
      const columns = Object.entries(table.columns).map(([name, written]) => {
        const entry = typeof written === 'string' ? { header: written } : written;
        return { name, header: entry.header, ...reading(entry, [...at, name]) };
      });
      if (columns.length === 0) report(at, 'Name at least one column, as in "price: Unit price".');
      const rows = { ...(headerRow && { headerRow }), ...(dataRows && { dataRows }) };
      return { kind: 'table', css, multiple: true, columns, ...rows };
    });
    const links = (contents.follow ?? []).map(
      ({ css = null, page, from, pagination = page === own }, index): Selector => {
        const at = [...path, 'follow', index];
        checkPage(page, at);
        if (isPage && css === null) report(at, 'Add "css", to say which links to follow.');
        return { kind: 'link', css, multiple: true, page, pagination, ...(from && { source: from }) };
      },
    );
    return [...fields, ...elements, ...tables, ...links];
  }

  const types = Object.entries(pages).map(([name, { marker, empty, interactions: entries = [], ...contents }]) => {
    const selectors = selectorsOf(contents, name, ['pages', name]);
    const at = ['pages', name, 'interactions'];
    if (entries.length > 0 && driver === 'fast') {
      report(at, 'Interactions need a browser, and the fast driver has none. Set "driver: fulljs", or remove them.');
    }
    const interactions = entries.map((entry, index) => {
      const [interaction, second] = interactionsIn(entry);
      if (!interaction || second)
        report([...at, index], 'Give one of "clickMore", "clickPages" and "scroll" in each entry.');
      return { ...interaction, ...watching(selectors) };
    });
    return [
      name,
      { ...(marker && { marker }), ...(empty && { empty }), selectors, ...(entries.length > 0 && { interactions }) },
    ];
  });
  return Object.fromEntries(types);
}

function interactionsIn({ clickMore, clickPages, scroll, max }: InteractionEntry): Interaction[] {
  const given = [
    ['click-more', clickMore],
    ['click-pages', clickPages],
    ['scroll', scroll],
  ] as const;
  return given.flatMap(([kind, css]) => (css === undefined ? [] : { kind, css: css === true ? null : css, max }));
}

function fieldProblem({ css, attribute, jsonLd, type }: FieldEntry, isPage: boolean): string | null {
  if (jsonLd) {
    const isMixed = css || attribute || type === 'html' || type === 'url';
    return isMixed
      ? '"jsonLd" reads no element, so it takes no css, attribute, or type html or url. Remove one.'
      : null;
  }
  if (attribute && type === 'html') return 'An attribute has no HTML. Remove "attribute" or "type".';
  return isPage && !css ? 'Add "css" or "jsonLd", to say where the value is.' : null;
}

function readOf({ attribute, jsonLd, type }: FieldEntry): ValueSelector['read'] {
  if (jsonLd) return { from: 'json-ld', path: jsonLd };
  if (type === 'url') return { from: 'url', attribute: attribute ?? 'href' };
  if (!attribute) return { from: type === 'html' ? 'html' : 'text' };
  return { from: !type && /^(src|href)$/i.test(attribute) ? 'url' : 'attribute', attribute };
}
