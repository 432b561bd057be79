// A page's records are written as it is read, with what its first parent passed on. Only at the end are all parents known.
import type { Row } from '../extract/graph.js';
import type { PageStore } from './page-store.js';
import { readRecords } from './records.js';
import type { Database } from './schema.js';
import { ownRowsOf, pageNumbered, type WorkingPage } from './working-pages.js';

interface LinkRow {
  readonly child: number;
  readonly passes: string;
  readonly kind: string;
  readonly unseenSince: number;
  readonly inherited: string;
  readonly leads: number;
}

interface Step {
  readonly page: number;
  readonly row: Row;
  /** It came through a page that only an earlier run read. */
  readonly isUnseen: boolean;
  links: LinkRow[];
  last: Pick<LinkRow, 'child' | 'passes'>;
}

/** A page that inherits other rows than the one that its records were written with. */
export interface Inheritor {
  readonly page: WorkingPage;
  readonly rows: readonly Row[];
  readonly inherited: readonly { readonly row: Row; readonly isUnseen: boolean }[];
}

const LINKS = `
  SELECT child, passes, kind, unseen_since AS unseenSince, inherited, EXISTS (SELECT 1 FROM links AS on_ WHERE on_.run = ?1 AND on_.parent = links.child) AS leads
  FROM links JOIN pages ON pages.id = child WHERE links.run = ?1 AND links.parent = ?2 AND (child, passes) > (?3, ?4) ORDER BY child, passes LIMIT 500`;

/**
 * Walks every way from the starts, and notes the pages that inherit anything but what they were written with. A link back
 * to an ancestor passes nothing on. The rows of a page that nothing leads to any more are held back, and will be no news when
 * something does.
 */
export function traceInheritance(store: PageStore): void {
  const { db, run } = store;
  db.prepare(
    'CREATE TEMP TABLE IF NOT EXISTS inheritance (page, is_unseen, data, is_first, UNIQUE (page, is_unseen, data))',
  ).run();
  db.prepare('DELETE FROM inheritance').run();
  const note = db.prepare('INSERT OR IGNORE INTO inheritance VALUES (?, ?, ?, 0)');
  const asWritten = new Set<number>();
  const ancestors = new Set<number>();
  const start = { child: 0, passes: '' };
  const path: Step[] = [{ page: 0, row: {}, isUnseen: false, links: [], last: start }];
  for (let step = path.at(-1); step; step = path.at(-1)) {
    if (step.links.length === 0)
      step.links = db.prepare<LinkRow>(LINKS).all(run, step.page, step.last.child, step.last.passes).reverse();
    const link = step.links.pop();
    if (!link) {
      ancestors.delete(step.page);
      path.pop();
      continue;
    }
    step.last = link;
    if (ancestors.has(link.child)) continue;
    const row = link.kind === 'site' ? {} : { ...step.row, ...JSON.parse(link.passes) };
    const text = JSON.stringify(row);
    const isUnseen = text !== '{}' && (step.isUnseen || link.unseenSince > 0);
    const isNew =
      text === link.inherited && !isUnseen
        ? asWritten.size < asWritten.add(link.child).size
        : note.run(link.child, Number(isUnseen), text).changes > 0;
    if (!isNew || !link.leads) continue;
    ancestors.add(link.child);
    path.push({ page: link.child, row, isUnseen, links: [], last: start });
  }

  const read = db.prepare<{ id: number; others: number }>(`
    SELECT id, id IN (SELECT page FROM inheritance) AS others FROM pages NOT INDEXED
    WHERE run = ? AND id > ? AND state = 'done' ORDER BY id LIMIT 5000`);
  for (let pages = read.all(run, 0); pages.length > 0; pages = read.all(run, pages.at(-1)?.id ?? 0)) {
    for (const { id, others } of pages) {
      if (others && asWritten.has(id))
        db.prepare('INSERT INTO inheritance SELECT id, 0, inherited, 1 FROM pages WHERE id = ?').run(id);
      if (others || asWritten.has(id)) continue;
      store.holdBack(id, pageNumbered(db, id).records);
      store.mark(id, { is_uncharted: 1 });
    }
  }
}

/** The next page that `traceInheritance` noted. One that was not asked for has its records from all its parents already. */
export function inheritorAfter(db: Database, after: number): Inheritor | undefined {
  const next = db
    .prepare<{ id: number }>(
      `SELECT id FROM inheritance CROSS JOIN pages ON id = page WHERE page > ? AND state = 'done' AND NOT is_reused ORDER BY page LIMIT 1`,
    )
    .get(after);
  if (!next) return undefined;
  const page = pageNumbered(db, next.id);
  const inherited = db
    .prepare<{ data: string; is_unseen: number }>(
      'SELECT data, is_unseen FROM inheritance WHERE page = ? ORDER BY is_unseen, is_first DESC, rowid',
    )
    .all(page.id)
    .map(({ data, is_unseen }) => ({ row: JSON.parse(data), isUnseen: is_unseen === 1 }));
  return { page, inherited, rows: rowsOf(db, page) };
}

/** A page's rows without what they inherit. One that inherited nothing, or was read in format 1, has only its records. */
export function rowsOf(db: Database, { id, records, fetchedAt, inherited }: WorkingPage): Row[] {
  const isOwn = ([name, value]: [string, unknown]) => JSON.stringify(value) !== JSON.stringify(inherited[name]);
  return (
    ownRowsOf(db, id) ??
    readRecords(db, records, fetchedAt).map((record) => Object.fromEntries(Object.entries(record).filter(isOwn)))
  );
}
