import type { Row } from '../extract/graph.js';
import type { SitemapLink } from '../model/page.js';
import { type Parent, pagesWhere } from './queue.js';
import type { Database } from './schema.js';

interface Source extends Pick<SitemapLink, 'sitemap'> {
  readonly page: string;
  readonly inherited: Row;
  readonly parent?: number;
}

export interface QueuedSitemap extends SitemapLink {
  readonly id: number;
  /** Null for a start. */
  readonly parent: Parent | null;
}

export function addSitemap(db: Database, run: number, { sitemap, type, passes }: SitemapLink, parent?: number): void {
  const source: Source = { page: type, sitemap, inherited: passes, ...(parent && { parent }) };
  // Many pages may lead to one sitemap, which is read once for each row that they pass on.
  db.prepare(`INSERT INTO sitemaps (run, source) SELECT ?1, ?2 WHERE NOT EXISTS
    (SELECT 1 FROM sitemaps WHERE run = ?1 AND json_remove(source, '$.parent') = json_remove(?2, '$.parent'))`).run(
    run,
    JSON.stringify(source),
  );
}

export function unreadSitemaps(db: Database, run: number): QueuedSitemap[] {
  const rows = db.prepare<{ id: number; source: string }>(
    'SELECT rowid AS id, source FROM sitemaps WHERE run = ? AND NOT done ORDER BY rowid',
  );
  return rows.all(run).map(({ id, source }) => {
    const { sitemap, page, inherited, parent = 0 }: Source = JSON.parse(source);
    return { id, sitemap, type: page, passes: inherited, parent: pagesWhere(db, run, 'id = ?', parent)[0] ?? null };
  });
}

export function finishSitemap(db: Database, id: number, problems: readonly string[]): void {
  db.prepare('UPDATE sitemaps SET done = 1, problems = ? WHERE rowid = ?').run(JSON.stringify(problems), id);
}

export function sitemapProblems(db: Database, run: number): string[] {
  const rows = db
    .prepare<{ problems: string }>('SELECT DISTINCT problems FROM sitemaps WHERE run = ? AND done')
    .all(run);
  return rows.flatMap(({ problems }) => JSON.parse(problems));
}

/** The pages that a run found in sitemaps, for a replay of it. Where several passed rows on, those that passed this one. */
export function sitemapPages(db: Database, run: number, type: string, passes: Row, after: number) {
  const links = `SELECT child FROM links WHERE run = ?1 AND kind = 'sitemap' AND NOT carried`;
  return db
    .prepare<{ id: number; url: string; foundOn: string }>(`
      SELECT id, url, found_on AS foundOn FROM pages WHERE run = ?1 AND type = ?2 AND id > ?3
        AND id IN (${links} AND (passes = ?4 OR NOT EXISTS (${links} AND passes = ?4))) ORDER BY id LIMIT 50000`)
    .all(run, type, after, JSON.stringify(passes));
}
