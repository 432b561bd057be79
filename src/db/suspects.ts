import { type Cause, causesOfKind } from '../model/causes.js';
import type { QueuedPage } from '../model/page.js';
import { type PageQueue, pagesWhere } from './queue.js';
import { type Database, SHELF } from './schema.js';

/** Wrong pages among this many windows before a pause are taken to share its cause. */
const WINDOWS_BLAMED = 5;
const quoted = (causes: readonly Cause[]): string => causes.map((cause) => `'${cause}'`).join();
const PASSING = `state = 'failed' AND cause IN (${quoted(causesOfKind('passing'))})`;
const WRONG = `state IN ('failed', 'blank') AND cause IN (${quoted([...causesOfKind('layout'), ...causesOfKind('missing')])})`;

function setRowsAside(db: Database, run: number, pages: string, ...values: (string | number)[]): void {
  db.prepare(
    `UPDATE records SET shelf = ${SHELF.quarantined} WHERE run = ?1 AND shelf = ${SHELF.good} AND page IN (SELECT id FROM pages WHERE run = ?1 AND ${pages})`,
  ).run(run, ...values);
}

function requeue({ db, run }: PageQueue, pages: string, ...values: (string | number)[]): number {
  setRowsAside(db, run, pages, ...values);
  const sql = `UPDATE pages SET state = 'queued', suspect = 1, tries = tries + 1, digest = NULL WHERE run = ?1 AND ${pages}`;
  return Number(db.prepare(sql).run(run, ...values).changes);
}

/** Puts the latest wrong pages back in the queue, and sets their rows aside: those of some hosts, or of all. */
export function requeueSuspects(queue: PageQueue, window: number, only?: readonly { readonly host: string }[]): void {
  const hosts = queue.db.prepare<{ host: string }>('SELECT DISTINCT host FROM pages WHERE run = ? AND suspect');
  for (const { host } of only ?? hosts.all(queue.run)) {
    const earlier = 'SELECT turn FROM pages WHERE run = ?1 AND host = ?2 ORDER BY turn DESC LIMIT 1 OFFSET ?3';
    const recent = `suspect AND host = ?2 AND state NOT IN ('queued', 'skipped') AND turn > coalesce((${earlier}), 0)`;
    requeue(queue, recent, host, WINDOWS_BLAMED * window);
  }
  queue.recount();
}

/**
 * Queues a host's notices, and its wrong pages since the last right one of their type, however many, and whatever a check
 * made of them. Left as they are, they would have the run rejected after the site is mended.
 */
export function requeueStreaks(queue: PageQueue, host: string): void {
  const lastRight = queue.db.prepare<{ type: string; turn: number }>(
    `SELECT type, max(iif(state = 'done' AND cause IS NULL, turn, 0)) AS turn FROM pages WHERE run = ? AND host = ? GROUP BY type`,
  );
  for (const { type, turn } of lastRight.all(queue.run, host))
    requeue(queue, `${WRONG} AND host = ?2 AND type = ?3 AND (turn > ?4 OR cause = 'notice')`, host, type, turn);
  queue.recount();
}

/** A check has shown that the trouble with these pages is their own. */
export function clearSuspects({ db, run }: PageQueue, host: string, type: string): void {
  db.prepare(
    `UPDATE pages SET suspect = 0 WHERE run = ? AND suspect AND host = ? AND type = ? AND state != 'queued'`,
  ).run(run, host, type);
}

/** Queues the pages that failed for passing trouble, and have been tried again fewer than `tries` times. */
export function requeuePassing(queue: PageQueue, tries: number, host: string): boolean {
  const count = requeue(queue, `${PASSING} AND tries < ?2 AND host = ?3`, tries, host);
  queue.pages.failed -= count;
  queue.pages.queued += count;
  queue.rewind(host);
  return count > 0;
}

/**
 * A page that redirects gives way to one that is on its way to the same address. Where that one then failed, or was
 * fetched again and ended elsewhere, this queues the page to go all the way itself.
 */
export function requeueStranded(queue: PageQueue): boolean {
  const { db, run, keyOf } = queue;
  const stranded = db
    .prepare<{ id: number; target: string; twinUrl: string; twinEnd: string | null }>(`
      SELECT page.id, page.evidence AS target, twin.url AS twinUrl, iif(twin.state IN ('done', 'empty'), twin.final_key, NULL) AS twinEnd
      FROM links CROSS JOIN pages AS page ON page.id = links.parent CROSS JOIN pages AS twin ON twin.id = child
      WHERE links.run = ? AND kind = 'same' AND page.state = 'duplicate'`)
    .all(run)
    .filter(({ target, twinUrl, twinEnd }) => ![keyOf(twinUrl), twinEnd].includes(keyOf(target)));
  for (const { id } of stranded) {
    db.prepare('DELETE FROM links WHERE run = ? AND parent = ?').run(run, id);
    db.prepare(`UPDATE pages SET state = 'queued', suspect = 1, cause = NULL, evidence = NULL WHERE id = ?`).run(id);
  }
  if (stranded.length > 0) queue.recount();
  return stranded.length > 0;
}

/** A resumed run tries again what failed in passing, with no try counted. */
export function tryAfresh(queue: PageQueue): void {
  requeue(queue, PASSING);
  queue.db.prepare('UPDATE pages SET tries = 0 WHERE run = ? AND tries').run(queue.run);
  queue.recount();
}

/** Fails the pages that gave this record, which has turned out to be a notice. Gives their keys. */
export function failNotices(queue: PageQueue, host: string, type: string, digest: string): string[] {
  const notices = queue.db
    .prepare<{ id: number; key: string }>(
      `SELECT id, coalesce(final_key, key) AS key FROM pages WHERE run = ? AND host = ? AND type = ? AND digest = ? AND state = 'done'`,
    )
    .all(queue.run, host, type, digest);
  for (const { id } of notices) failPage(queue, id, 'notice', null);
  queue.recount();
  return notices.map(({ key }) => key);
}

/** For a page that had been taken for right. */
export function failPage({ db, run, turn }: PageQueue, id: number, cause: Cause, evidence: string | null): void {
  setRowsAside(db, run, 'id = ?2', id);
  db.prepare(`UPDATE pages SET state = 'failed', cause = ?, evidence = ?, suspect = 1, turn = ? WHERE id = ?`).run(
    cause,
    evidence,
    turn,
    id,
  );
}

/** A few of a host's waiting pages and then of its failed ones, from the one whose turn it is. */
export function nextToProbe({ db, run }: PageQueue, host: string, turn: number): QueuedPage[] {
  const pages = pagesWhere(
    db,
    run,
    `host = ? AND (state = 'queued' OR ${PASSING}) ORDER BY state = 'failed', tries, id LIMIT 20`,
    host,
  );
  return pages.slice(turn % pages.length);
}

/** The run goes on without this host. */
export function failUnread(queue: PageQueue, host: string): void {
  queue.db
    .prepare(`UPDATE pages SET state = 'failed', cause = coalesce(cause, 'host-held'), evidence = iif(cause IS NULL, ?2, evidence)
      WHERE run = ?1 AND host = ?2 AND state = 'queued'`)
    .run(queue.run, host);
}

/** Forgets all that a run has read, but for the owner's skips. */
export function forgetPages(db: Database, run: number): void {
  db.prepare('DELETE FROM records WHERE run = ?').run(run);
  db.prepare('DELETE FROM links WHERE run = ?').run(run);
  db.prepare('DELETE FROM sitemaps WHERE run = ?').run(run);
  db.prepare(`DELETE FROM pages WHERE run = ? AND cause IS NOT 'owner-skipped'`).run(run);
}
