import type { Row } from '../extract/graph.js';
import type { PageOutcome, QueuedPage, Visit } from '../model/page.js';
import { listOf } from '../model/page-type.js';
import type { Lead, PageQueue } from './queue.js';
import { SHELF } from './schema.js';
import { addSitemap } from './sitemaps.js';

export interface PageResult extends Visit {
  /** With what they inherit, and after any hook. */
  readonly records: readonly Row[];
  readonly notes: object | null;
  readonly isSuspect: boolean;
  /** The page that this one is, under another address. */
  readonly sameAs?: number | undefined;
  /** The next page of an open range. */
  readonly next?: Lead | undefined;
}

const UPDATE = `UPDATE pages SET state = ?, cause = ?, evidence = ?, status = ?, turn = ?, suspect = ?, final_key = ?,
  fetched_at = ?, latency_ms = ?, copy = ?, digest = ?, notes = ?, own = ?, cookies = ? WHERE id = ? AND state = 'queued'`;

/** Writes a page's outcome, records and links. They are one transaction, so each record is kept exactly once. */
export function commitPage(queue: PageQueue, page: QueuedPage, result: PageResult): void {
  const { db, run } = queue;
  const { outcome, copy, records, notes, isSuspect, sameAs, next } = result;
  const { state, cause, evidence, status, reading } = outcome;
  if (state === 'queued' || (cause === 'disallowed' && takeSpareUrl(queue, page))) return;
  const head = copy?.head;
  const isRead = state === 'done' || state === 'empty';
  const finalKey = isRead && head && head.url !== page.url ? queue.keyOf(head.url) : page.key;
  const leads: readonly Lead[] = isRead ? [...(reading?.links ?? []), ...(next ? [next] : [])] : [];
  const own = state === 'done' && reading && reading.rows !== records ? JSON.stringify(reading.rows) : null;
  const { changes } = db
    .prepare(UPDATE)
    .run(
      state,
      cause,
      evidence,
      status,
      ++queue.turn,
      Number(isSuspect),
      finalKey === page.key ? null : finalKey,
      head?.fetchedAt ?? null,
      isRead && head ? Math.round(head.latencyMs) : null,
      copy?.digest ?? null,
      reading?.digest ?? null,
      notes && JSON.stringify(notes),
      own,
      isRead && head?.cookies.length && reading && leads.length + reading.sitemaps.length > 0
        ? JSON.stringify(head.cookies)
        : null,
      page.id,
    );
  if (!changes) return;
  queue.pages.queued--;
  queue.pages[state]++;

  if (page.isSuspect || page.tries > 0) db.prepare('DELETE FROM links WHERE run = ? AND parent = ?').run(run, page.id);
  if (sameAs !== undefined) queue.link(page.id, sameAs, {}, 'same');
  if (state === 'duplicate') return;
  const insert = db.prepare('INSERT INTO records (run, page, shelf, data) VALUES (?, ?, ?, ?)');
  for (const record of records)
    insert.run(run, page.id, state === 'done' ? SHELF.good : SHELF.quarantined, JSON.stringify(record));
  if (!isRead) return;
  queue.records += records.length;
  for (const lead of leads) queue.add({ ...lead, foundOn: head?.url }, page);
  for (const link of reading?.sitemaps ?? []) addSitemap(db, run, link, page.id);
}

function takeSpareUrl(queue: PageQueue, { id, host }: QueuedPage): boolean {
  const swap = queue.db.prepare(
    'UPDATE pages SET url = spare_url, spare_url = NULL WHERE id = ? AND spare_url NOT NULL',
  );
  if (!swap.run(id).changes) return false;
  queue.rewind(host);
  return true;
}

/** Counts a try against a page that stays in the queue. */
export function countTry({ db }: PageQueue, { id }: QueuedPage): void {
  db.prepare('UPDATE pages SET tries = tries + 1 WHERE id = ?').run(id);
}

/** Notes that a page redirects to `key`, so that no other downloads that too. */
export function claimKey({ db }: PageQueue, { id }: QueuedPage, key: string): void {
  db.prepare('UPDATE pages SET final_key = ? WHERE id = ?').run(key, id);
}

export function earlierTypeOf({ db, run }: PageQueue, { id, key }: QueuedPage): string | undefined {
  return db.prepare<{ type: string }>('SELECT type FROM pages WHERE run = ? AND key = ? AND id < ?').get(run, key, id)
    ?.type;
}

/** The earlier page of its list that a page repeats. One record is weak evidence, so it counts only next to its twin. */
export function repeatedBy({ db }: PageQueue, page: QueuedPage, { reading }: PageOutcome): string | undefined {
  if (page.depth === 0 || !reading?.digest) return undefined;
  const isSingle = reading.rows.length + reading.links.filter(({ kind }) => kind === 'item').length === 1;
  const { pathname } = new URL(page.url);
  return db
    .prepare<{ id: number; url: string }>(`
      SELECT id, url FROM pages WHERE id = ?1 AND digest = ?2 AND state = 'done' UNION ALL
      SELECT id, url FROM pages WHERE list = ?1 AND digest = ?2 AND state = 'done' LIMIT 20`)
    .all(page.list, reading.digest)
    .find(({ id, url }) => {
      if (listOf(url) !== listOf(page.url)) return false;
      return (
        !isSingle ||
        url === page.foundOn ||
        (id === page.list && page.foundOn !== null && new URL(url).pathname === pathname)
      );
    })?.url;
}
