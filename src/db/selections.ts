// The sets of pages that are put back in the queue.
import type { Database } from './schema.js';
import { quotedCauses } from './working-pages.js';

/** A wrong page among this many windows (`pause.window`) before a pause is taken to share the pause's cause. */
const WINDOWS_BLAMED = 5;

const idsWhere = (db: Database, run: number, clause: string, ...values: (string | number)[]): number[] =>
  db
    .prepare<{ id: number }>(`SELECT id FROM pages WHERE run = ?1 AND ${clause}`)
    .all(run, ...values)
    .map(({ id }) => id);

/** The latest wrong pages of these hosts, or of all. */
export function recentSuspects(
  db: Database,
  run: number,
  window: number,
  only?: readonly { host: string }[],
): number[] {
  const hosts =
    only ?? db.prepare<{ host: string }>('SELECT DISTINCT host FROM pages WHERE run = ? AND suspect').all(run);
  const firstTurn = 'SELECT turn FROM pages WHERE run = ?1 AND host = ?2 ORDER BY turn DESC LIMIT 1 OFFSET ?3';
  const isRecent = `suspect AND host = ?2 AND state NOT IN ('queued', 'skipped') AND turn > coalesce((${firstTurn}), 0)`;
  return hosts.flatMap(({ host }) => idsWhere(db, run, isRecent, host, WINDOWS_BLAMED * window));
}

/**
 * A host's substitutes, and its wrong pages since the last right one of their type, however many. Left as they are, they
 * would have the run rejected after the site has been mended.
 */
export function wrongStreaks(db: Database, run: number, host: string): number[] {
  const lastRight = db.prepare<{ type: string; turn: number }>(
    `SELECT type, max(iif(state = 'done' AND cause IS NULL, turn, 0)) AS turn FROM pages WHERE run = ? AND host = ? GROUP BY type`,
  );
  const isWrong = `state IN ('failed', 'blank') AND host = ?2 AND type = ?3 AND
    (cause IN (${quotedCauses('substitute')}) OR cause IN (${quotedCauses('layout', 'missing')}) AND turn > ?4)`;
  return lastRight.all(run, host).flatMap(({ type, turn }) => idsWhere(db, run, isWrong, host, type, turn));
}

const TRANSIENT = `state = 'failed' AND cause IN (${quotedCauses('transient', 'wait')})`;

/** The pages that failed for a transient cause, or were told to wait too often: all, or those of one host that have had fewer than `tries`. */
export const transientFailures = (db: Database, run: number, on?: { host: string; tries: number }): number[] =>
  on ? idsWhere(db, run, `${TRANSIENT} AND host = ?2 AND tries < ?3`, on.host, on.tries) : idsWhere(db, run, TRANSIENT);

/** The empty pages that are in doubt, and those that another was found to repeat: of two such, either may be the wrong one. */
export const disputedPages = (db: Database, run: number): number[] =>
  idsWhere(
    db,
    run,
    `(state = 'empty' AND doubt NOT NULL OR
      state = 'done' AND url IN (SELECT evidence FROM pages WHERE run = ?1 AND cause = 'other-page'))`,
  );

/** The later pages of lists that something else came in place of. They are few, and each hides many records. */
export const substitutesInLists = (db: Database, run: number): number[] =>
  idsWhere(db, run, `list NOT NULL AND state = 'failed' AND cause IN (${quotedCauses('substitute')})`);

/** The pages of a list that were found to repeat the one at this URL. */
export const repeatsOf = (db: Database, run: number, list: number, url: string): number[] =>
  idsWhere(db, run, `list = ?2 AND state = 'duplicate' AND cause = 'repeat' AND evidence = ?3`, list, url);

/** A host's pages for which a 304 was believed. */
export const notModifiedPages = (db: Database, run: number, host: string): number[] =>
  idsWhere(db, run, `host = ?2 AND state IN ('done', 'empty') AND downloaded_at < fetched_at AND NOT is_reused`, host);

export const suspectKeys = (db: Database, run: number): string[] =>
  db
    .prepare<{ key: string }>('SELECT coalesce(final_key, key) AS key FROM pages WHERE run = ? AND suspect')
    .all(run)
    .map(({ key }) => key);
