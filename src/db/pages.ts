// Questions about a run's pages.
import type { Cause, Caused } from '../model/causes.js';
import type { PageCost, QueuedPage, Reading } from '../model/page.js';
import type { PageState } from '../model/run.js';
import { pagesWhere } from './queue.js';
import { type Database, SHELF } from './schema.js';

/** What is kept of a page's reading besides its rows and links. */
export interface PageNotes extends Partial<Pick<Reading, 'fill' | 'flags' | 'directives'>> {
  /** Its Content-Usage header and licence links. */
  readonly preferences?: readonly string[];
  readonly rendering?: Omit<PageCost, 'refused'> & {
    readonly fastWouldDo: boolean;
    /** The unapproved hosts that a wrong page went without. */
    readonly missedHosts: readonly string[];
    /** The requests that it went without, as a sentence. */
    readonly wentWithout?: string;
  };
}

export interface PageRow extends Caused {
  readonly id: number;
  readonly key: string;
  readonly url: string;
  readonly type: string;
  readonly state: PageState;
  readonly depth: number;
  readonly foundOn: string | null;
  readonly fetchedAt: number | null;
  readonly records: number;
  /** The digest of the copy that was read. */
  readonly copy: string | null;
  readonly notes: PageNotes;
}

function select(db: Database, run: number, clause: string, ...values: (string | number)[]): PageRow[] {
  return db
    .prepare<Omit<PageRow, 'notes'> & { notes: string | null }>(`
      SELECT id, key, url, type, state, cause, evidence, status, depth, found_on AS foundOn, fetched_at AS fetchedAt, copy, notes,
        (SELECT count(*) FROM records WHERE run = pages.run AND shelf = ${SHELF.good} AND page = pages.id) AS records
      FROM pages ${clause}`)
    .all(run, ...values)
    .map((row) => ({ ...row, notes: JSON.parse(row.notes ?? '{}') }));
}

export const firstPageOf = (db: Database, run: number): number =>
  db.prepare<{ id: number | null }>('SELECT min(id) AS id FROM pages WHERE run = ?').get(run)?.id ?? 0;

/** What the latest pilot or run that had this page took it for, and what it inherited there. */
export function pageInLastRun(db: Database, key: string): Pick<QueuedPage, 'type' | 'inherited'> | undefined {
  const sql =
    'SELECT type, inherited FROM runs CROSS JOIN pages ON run = runs.id AND key = ? ORDER BY runs.id DESC, pages.id LIMIT 1';
  const row = db.prepare<{ type: string; inherited: string }>(sql).get(key);
  return row && { type: row.type, inherited: JSON.parse(row.inherited) };
}

/** In the order in which they were found. */
export const pagesAfter = (db: Database, run: number, after: number, limit: number): PageRow[] =>
  select(db, run, `NOT INDEXED WHERE run = ? AND id > ? AND state != 'unseen' ORDER BY id LIMIT ?`, after, limit);

/** In the order in which they ended. */
export const endedPages = (db: Database, run: number, limit: number): PageRow[] =>
  select(db, run, `WHERE run = ? AND turn NOT NULL AND cause IS NOT 'out-of-scope' ORDER BY turn LIMIT ?`, limit);

export const pageIn = (db: Database, run: number, key: string, type: string): PageRow | undefined =>
  select(db, run, "WHERE run = ? AND key = ? AND type = ? AND state != 'unseen'", key, type)[0];

/** As this type or, failing that, as any. */
export const pageLike = (db: Database, run: number, key: string, type: string): PageRow | undefined =>
  select(
    db,
    run,
    "WHERE run = ? AND key = ? AND state != 'unseen' ORDER BY type != ?, copy IS NULL LIMIT 1",
    key,
    type,
  )[0];

export const gaveData = (db: Database, run: number, { key, type }: QueuedPage): boolean =>
  db.prepare(`SELECT 1 FROM pages WHERE run = ? AND key = ? AND type = ? AND state = 'done'`).get(run, key, type) !==
  undefined;

export const firstWrongPages = (db: Database, run: number, limit: number): PageRow[] =>
  select(db, run, `WHERE run = ? AND state IN ('failed', 'blank') ORDER BY cause = 'host-held', id LIMIT ?`, limit);

export const queuedPages = (db: Database, run: number, limit: number): QueuedPage[] =>
  pagesWhere(db, run, `state = 'queued' ORDER BY id LIMIT ?`, limit);

export const suspectKeys = (db: Database, run: number): string[] =>
  db
    .prepare<{ key: string }>('SELECT coalesce(final_key, key) AS key FROM pages WHERE run = ? AND suspect')
    .all(run)
    .map(({ key }) => key);

/** The latest right pages of a host: of one type if that is given, and with another record than `unlike`. */
export const rightPages = (db: Database, run: number, host: string, type: string | null, unlike = ''): QueuedPage[] =>
  pagesWhere(
    db,
    run,
    `host = ? AND state = 'done' AND cause IS NULL AND NOT suspect AND ? IN (type, '') AND digest IS NOT ? ORDER BY turn DESC LIMIT 20`,
    host,
    type ?? '',
    unlike,
  );

export const pagesGiving = (db: Database, run: number, host: string, type: string, digest: string): string[] =>
  db
    .prepare<{ url: string }>(
      `SELECT url FROM pages WHERE run = ? AND host = ? AND type = ? AND digest = ? AND state = 'done' LIMIT 20`,
    )
    .all(run, host, type, digest)
    .map(({ url }) => url);

/** Of what was read at `key`, by a page that redirected there. */
export const digestAfterRedirect = (db: Database, run: number, key: string, type: string): string | null | undefined =>
  db
    .prepare<{ digest: string | null }>(
      `SELECT digest FROM pages INDEXED BY pages_redirected WHERE run = ? AND final_key = ? AND type = ? AND state = 'done'`,
    )
    .get(run, key, type)?.digest;

/** The hosts on which any page was read, or on which one is still to be. */
export const hostsOf = (db: Database, run: number): string[] =>
  db
    .prepare<{ host: string }>(`SELECT DISTINCT host FROM pages WHERE run = ? AND state NOT IN ('skipped', 'unseen')`)
    .all(run)
    .map(({ host }) => host);

export function latencyOn(db: Database, run: number, host: string): number | null {
  const rows = 'pages WHERE run = ?1 AND host = ?2 AND latency_ms NOT NULL';
  const sql = `SELECT latency_ms AS ms FROM ${rows} ORDER BY ms LIMIT 1 OFFSET (SELECT (count(*) - 1) / 2 FROM ${rows})`;
  return db.prepare<{ ms: number }>(sql).get(run, host)?.ms ?? null;
}

/** The hosts in one list of a run's page notes, each with how many pages have it. */
export const notedHosts = (db: Database, run: number, list: 'otherHosts' | 'missedHosts') =>
  db
    .prepare<{ host: string; pages: number }>(`
      SELECT hosts.value AS host, count(DISTINCT pages.id) AS pages
      FROM pages, json_each(notes, '$.rendering.${list}') AS hosts WHERE run = ? GROUP BY 1 ORDER BY 1`)
    .all(run);

/** What pages' headers said of their use, each with how many said it. */
export const notedPreferences = (db: Database, run: number) =>
  db
    .prepare<{ text: string; pages: number; url: string }>(`
      SELECT said.value AS text, count(*) AS pages, min(url) AS url
      FROM pages, json_each(notes, '$.preferences') AS said WHERE run = ? GROUP BY 1 ORDER BY 2 DESC LIMIT 20`)
    .all(run);

const GROUPS = {
  brokenLists: `depth > 0 AND (state = 'failed' AND cause != 'host-held' OR cause = 'disallowed')`,
  cutShort: `notes ->> '$.rendering.isCutShort'`,
};

/** How many pages have a cause or are in a group, with the first of them. Null for none. */
export function pagesWith(db: Database, run: number, what: Cause | keyof typeof GROUPS) {
  const condition = Object.hasOwn(GROUPS, what) ? GROUPS[what as keyof typeof GROUPS] : `cause = '${what}'`;
  const found = db
    .prepare<Caused & { count: number; url: string }>(
      `SELECT count(*) AS count, min(id), url, cause, evidence, status FROM pages WHERE run = ? AND ${condition}`,
    )
    .get(run);
  return found?.count ? found : null;
}

/** The pages that gave data in `earlier`, and now have the empty marker. */
export function emptiedSince(db: Database, run: number, earlier: number) {
  const found = db
    .prepare<{ count: number; url: string }>(`
      SELECT count(*) AS count, min(now.url) AS url FROM pages AS now JOIN pages AS was USING (key, type)
      WHERE now.run = ? AND now.state = 'empty' AND now.cause IS NULL AND was.run = ? AND was.state = 'done'`)
    .get(run, earlier);
  return found?.count ? found : null;
}

export const oldestFetch = (db: Database, run: number): number | null =>
  db.prepare<{ at: number | null }>('SELECT min(fetched_at) AS at FROM pages WHERE run = ?').get(run)?.at ?? null;
