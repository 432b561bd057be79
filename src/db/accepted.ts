// What an accepted run read on single pages, for repair to compare with.
import type { Link } from '../model/page.js';
import type { Database } from './schema.js';

export interface AcceptedPage {
  readonly id: number;
  /** Of where it ended. */
  readonly key: string;
  readonly url: string;
  readonly type: string;
  readonly fetchedAt: number | null;
  /** The digest of the copy that was read. */
  readonly copy: string | null;
}

const READ = `SELECT id, coalesce(final_key, key) AS key, url, type, fetched_at AS fetchedAt, copy FROM pages
  WHERE run = ?1 AND state IN ('done', 'empty')`;

export const acceptedAt = (db: Database, run: number, key: string): AcceptedPage[] =>
  db.prepare<AcceptedPage>(`${READ} AND key = ?2 UNION ${READ} AND final_key = ?2`).all(run, key);

/** The first and the last few of a type, since a list's last page is unlike the others. */
export function acceptedOfType(db: Database, run: number, type: string, limit: number): AcceptedPage[] {
  const from = (end: string, count: number) =>
    `SELECT * FROM (${READ} AND type = ?2 ORDER BY id ${end} LIMIT ${count})`;
  return db.prepare<AcceptedPage>(`${from('ASC', limit - 1)} UNION ${from('DESC', 1)}`).all(run, type);
}

export const linksOfPage = (db: Database, run: number, page: number): Link[] =>
  db
    .prepare<Omit<Link, 'passes'> & { passes: string }>(`
      SELECT url, type, kind, passes FROM links JOIN pages ON pages.id = child
      WHERE links.run = ? AND links.parent = ? AND kind IN ('item', 'next') ORDER BY child`)
    .all(run, page)
    .map((link) => ({ ...link, passes: JSON.parse(link.passes) }));
