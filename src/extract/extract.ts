import { ownColumns } from './columns.js';
import { selectAll, selectOne } from './css.js';
import { directivesOf } from './directives.js';
import type { Page, PageSource } from './document.js';
import type { Extraction, PageType, Row, Task, Value } from './graph.js';
import { meter } from './limits.js';
import { linkTarget } from './links.js';
import { type Notation, notationOf } from './number.js';
import { type Draft, RowReader } from './rows.js';
import { textOf } from './text.js';

const ENABLED = ':scope:not([disabled], [aria-disabled=true], .disabled, .disabled *)';

export interface ExtractOptions {
  /** Our product token, which a robots directive may address. */
  readonly token: string;
  readonly headers: PageSource['headers'];
  /** When the site sent the page, in milliseconds since 1970. Default: now. */
  readonly fetchedAt?: number;
}

/** @throws `INVALID_SELECTOR`, `INVALID_REGEX`, `REGEX_TIMEOUT`, `PAGE_TOO_LARGE` */
export function extractPage(page: Page, type: PageType, task: Task, { token, headers }: ExtractOptions): Extraction {
  const has = (css: string | undefined) => (css === undefined ? null : selectOne(css, page.root) !== null);
  const empty = has(type.empty);
  const directives = directivesOf(page, headers['x-robots-tag'], token);
  const reader = new RowReader(page);
  const drafts = reader.rows(type.selectors, page.root);
  const flags = reader.cells.refine(pageNotation(page, headers));

  const count = meter(page.url);
  const records: Row[] = [];
  const links: Extraction['links'][number][] = [];
  const sitemaps: Extraction['sitemaps'][number][] = [];
  const rows = drafts.map((draft) => ({ own: ownRow(draft), leadsTo: draft.leadsTo }));
  const kept = rows.filter(({ own, leadsTo }) => leadsTo || Object.values(own).some(isFilled));
  for (const { own, leadsTo } of kept) {
    const row = count({ ...task.inherited, ...own });
    if (!leadsTo) records.push(row);
    else if ('url' in leadsTo) links.push({ ...leadsTo, inherited: row, kind: 'item', pagination: false });
    else sitemaps.push({ sitemap: leadsTo.sitemap, page: leadsTo.page, inherited: row });
  }
  if (type.selectors.length === 0 && Object.values(task.inherited).some(isFilled)) records.push(task.inherited);
  for (const next of reader.nextPages) {
    // Every row holds the page's single values.
    const passed = Object.entries(rows[0]?.own ?? {}).filter(([name]) => next.passes.includes(name));
    const inherited = count({ ...task.inherited, ...Object.fromEntries(passed) });
    links.push({ url: next.url, page: next.page ?? task.page, inherited, kind: 'next', pagination: true });
  }
  // A blank row among good ones is a spacer or a heading. A page with nothing else is a page that failed to fill.
  const counted = empty ? [] : (kept.length > 0 ? kept : rows).map(({ own }) => own);
  return {
    marker: has(type.marker),
    empty,
    records: empty ? [] : records,
    links: directives.includes('nofollow') || directives.includes('none') ? [] : links,
    sitemaps,
    fill: Object.fromEntries(ownColumns(type.selectors).map((name) => [name, fillOf(name, counted)])),
    flags: empty ? [] : [...flags, ...unclicked(page, type, task)],
    directives,
    matches: [],
  };
}

/** With no browser, a list whose Next is a button would pass for a list of one page. */
function unclicked(page: Page, { selectors }: PageType, task: Task): Extraction['flags'] {
  return selectors.flatMap((link) => {
    if (page.isRendered || link.kind !== 'link' || !link.pagination || link.source !== 'auto') return [];
    // A later page was reached by a link, so one without a link is the last.
    if (link.name === undefined || link.css === null || link.page === task.page) return [];
    const matches = selectAll(link.css, page.root);
    const button = matches.find((match) => selectOne(ENABLED, match));
    if (!button || matches.some((match) => linkTarget(match, 'auto', page.url))) return [];
    const problem = 'It has no link, so no further page was read. If it is a button, set driver: fulljs.';
    return { field: link.name, text: textOf(button)?.slice(0, 200) ?? link.css, problem };
  });
}

/** `fromEntries` and spreading define properties, so a column may be called `__proto__`. */
function ownRow({ entries }: Draft): Row {
  return Object.fromEntries(
    entries.map(([name, content]) => [
      name,
      'value' in content ? content.value : content.map((cell) => cell.value).filter((value) => value !== null),
    ]),
  );
}

function isFilled(value: Value | undefined): boolean {
  return value !== null && value !== '' && !(Array.isArray(value) && value.length === 0);
}

function fillOf(name: string, rows: readonly Row[]): { filled: number; total: number } {
  const holders = rows.filter((row) => Object.hasOwn(row, name));
  return { filled: holders.filter((row) => isFilled(row[name])).length, total: holders.length };
}

function pageNotation(page: Page, headers: PageSource['headers']): Notation | null {
  const meta = page.metas.find(({ attribs }) => attribs['http-equiv']?.toLowerCase() === 'content-language');
  return notationOf(selectOne('html', page.root)?.attribs.lang || meta?.attribs.content || headers['content-language']);
}
