// A page's records are written as it is read, with what its first parent passed on. Only at the end are all parents known.
import type { Row } from '../extract/graph.js';
import { firstPageOf } from './pages.js';
import { type Database, SHELF } from './schema.js';

interface LinkRow {
  readonly child: number;
  readonly passes: string;
  readonly kind: string;
  readonly carried: number;
  readonly inherited: string;
  readonly leads: number;
}

interface Step {
  readonly page: number;
  readonly heritage: Row;
  /** It came through a page that only an earlier run read. */
  readonly isOld: boolean;
  links: LinkRow[];
  last: Pick<LinkRow, 'child' | 'passes'>;
}

export interface Heir {
  readonly id: number;
  readonly key: string;
  readonly url: string;
  readonly type: string;
  readonly fetchedAt: number;
  readonly rows: readonly Row[];
  readonly heritages: readonly { readonly row: Row; readonly isOld: boolean }[];
}

const LINKS = `
  SELECT child, passes, kind, links.carried, inherited, EXISTS (SELECT 1 FROM links AS on_ WHERE on_.run = ?1 AND on_.parent = links.child) AS leads
  FROM links JOIN pages ON pages.id = child WHERE links.run = ?1 AND links.parent = ?2 AND (child, passes) > (?3, ?4) ORDER BY child, passes LIMIT 500`;

/**
 * Walks every way from the starts, and notes the pages that inherit anything but what they were written with. A link back
 * to an ancestor passes nothing on. The rows of a page that nothing leads to any more are held back.
 */
export function traceHeritage(db: Database, run: number): void {
  db.prepare(
    'CREATE TEMP TABLE IF NOT EXISTS heritage (page, is_old, data, is_first, UNIQUE (page, is_old, data))',
  ).run();
  db.prepare('DELETE FROM heritage').run();
  const note = db.prepare('INSERT OR IGNORE INTO heritage VALUES (?, ?, ?, 0)');
  const asWritten = new Set<number>();
  const ancestors = new Set<number>();
  const start = { child: 0, passes: '' };
  const path: Step[] = [{ page: 0, heritage: {}, isOld: false, links: [], last: start }];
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
    const heritage = link.kind === 'site' ? {} : { ...step.heritage, ...JSON.parse(link.passes) };
    const text = JSON.stringify(heritage);
    const isOld = text !== '{}' && (step.isOld || link.carried === 1);
    const isNew =
      text === link.inherited && !isOld
        ? asWritten.size < asWritten.add(link.child).size
        : note.run(link.child, Number(isOld), text).changes > 0;
    if (!isNew || !link.leads) continue;
    ancestors.add(link.child);
    path.push({ page: link.child, heritage, isOld, links: [], last: start });
  }

  const read = db.prepare<{ id: number; others: number }>(`
    SELECT id, id IN (SELECT page FROM heritage) AS others FROM pages NOT INDEXED WHERE run = ? AND id > ? AND state = 'done' ORDER BY id LIMIT 5000`);
  const first = firstPageOf(db, run) - 1;
  for (let pages = read.all(run, first); pages.length > 0; pages = read.all(run, pages.at(-1)?.id ?? 0)) {
    for (const { id, others } of pages) {
      if (others && asWritten.has(id))
        db.prepare('INSERT INTO heritage SELECT id, 0, inherited, 1 FROM pages WHERE id = ?').run(id);
      if (others || asWritten.has(id)) continue;
      db.prepare(
        `UPDATE records SET shelf = ${SHELF.quarantined} WHERE run = ? AND shelf = ${SHELF.good} AND page = ?`,
      ).run(run, id);
    }
  }
}

/** The next page that `traceHeritage` noted. */
export function heirAfter(db: Database, run: number, after: number): Heir | undefined {
  const page = db
    .prepare<Omit<Heir, 'rows' | 'heritages'> & { own: string | null; inherited: string }>(`
      SELECT id, coalesce(final_key, key) AS key, url, type, coalesce(fetched_at, 0) AS fetchedAt, own, inherited FROM heritage CROSS JOIN pages ON id = page
      WHERE page > ? AND state = 'done' ORDER BY page LIMIT 1`)
    .get(after);
  if (!page) return undefined;
  const { own, inherited, ...rest } = page;
  const heritages = db
    .prepare<{ data: string; is_old: number }>(
      'SELECT data, is_old FROM heritage WHERE page = ? ORDER BY is_old, is_first DESC, rowid',
    )
    .all(page.id)
    .map(({ data, is_old }) => ({ row: JSON.parse(data), isOld: is_old === 1 }));
  return { ...rest, heritages, rows: own ? JSON.parse(own) : writtenRows(db, run, page.id, JSON.parse(inherited)) };
}

/** What the first and the latest page of a list have given so far. */
export function endsOfList(db: Database, run: number, list: number): { depth: number; rows: Row[]; urls: string[] }[] {
  const items = db.prepare<{ url: string }>(
    `SELECT url FROM links JOIN pages ON id = child WHERE links.run = ? AND links.parent = ? AND kind = 'item'`,
  );
  return db
    .prepare<{ id: number; depth: number; own: string | null; inherited: string }>(`
      SELECT id, depth, own, inherited FROM pages
      WHERE id IN (?1, (SELECT max(id) FROM pages WHERE list = ?1 AND state = 'done')) AND state = 'done'`)
    .all(list)
    .map(({ id, depth, own, inherited }) => ({
      depth,
      rows: own ? JSON.parse(own) : writtenRows(db, run, id, JSON.parse(inherited)),
      urls: items.all(run, id).map(({ url }) => url),
    }));
}

/** A page that inherited nothing, or was read in format 1, has no other copy of its own rows. */
function writtenRows(db: Database, run: number, page: number, inherited: Row): Row[] {
  const isOwn = ([name, value]: [string, unknown]) => JSON.stringify(value) !== JSON.stringify(inherited[name]);
  return db
    .prepare<{ data: string }>(
      `SELECT data FROM records WHERE run = ? AND shelf = ${SHELF.good} AND page = ? ORDER BY id`,
    )
    .all(run, page)
    .map(({ data }) => Object.fromEntries(Object.entries(JSON.parse(data)).filter(isOwn)) as Row);
}

export function rewriteRecords(
  db: Database,
  run: number,
  { id, rows }: Heir,
  records: readonly (readonly [json: string, isOld: boolean])[],
): void {
  db.prepare('UPDATE pages SET own = ? WHERE id = ?').run(JSON.stringify(rows), id);
  db.prepare(`DELETE FROM records WHERE run = ? AND shelf IN (${SHELF.good}, ${SHELF.halfSeen}) AND page = ?`).run(
    run,
    id,
  );
  const insert = db.prepare('INSERT INTO records (run, page, shelf, data) VALUES (?, ?, ?, ?)');
  for (const [json, isOld] of records) insert.run(run, id, isOld ? SHELF.halfSeen : SHELF.good, json);
}
