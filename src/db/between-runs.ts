// What a project remembers from one run to the next.
import type { HeldHost } from '../model/run.js';
import type { Database } from './schema.js';

export function objections(db: Database): HeldHost[] {
  const rows = db.prepare<{ objection: string }>('SELECT objection FROM objections ORDER BY host').all();
  return rows.map(({ objection }) => JSON.parse(objection));
}

export function recordObjection(db: Database, held: HeldHost): void {
  db.prepare('INSERT OR IGNORE INTO objections VALUES (?, ?)').run(held.host, JSON.stringify(held));
}

export function forgetObjection(db: Database, host: string): void {
  db.prepare('DELETE FROM objections WHERE host = ?').run(host);
}

/** The owner has acted, so if a host objects again, that is news. */
export function forgetObjections(db: Database): void {
  db.prepare('DELETE FROM objections').run();
  forgetTold(db, '', []);
}

export const wasTold = (db: Database, news: string): boolean =>
  db.prepare('SELECT 1 FROM told WHERE news = ?').get(news) !== undefined;

export function noteTold(db: Database, news: readonly string[]): void {
  for (const each of news) db.prepare('INSERT OR IGNORE INTO told VALUES (?)').run(each);
}

export function forgetTold(db: Database, prefix: string, except: readonly string[]): void {
  const sql = `DELETE FROM told WHERE news LIKE ? || '%' AND news NOT IN (SELECT value FROM json_each(?))`;
  db.prepare(sql).run(prefix, JSON.stringify(except));
}

/** False where `limit` other pages have been tried already. */
export function allowTry(db: Database, key: string, limit: number): boolean {
  db.prepare('INSERT OR IGNORE INTO tried SELECT ? WHERE (SELECT count(*) FROM tried) < ?').run(key, limit);
  return db.prepare('SELECT 1 FROM tried WHERE key = ?').get(key) !== undefined;
}
