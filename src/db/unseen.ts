// A record is removed only on evidence. What a run did not get to see is carried over from the last accepted one, on a
// shelf of its own: it is never exported, but it is no change either, and it counts in the measure for the next run.
import { journalOf } from './journal.js';
import { type Database, SHELF } from './schema.js';
import { sitemapProblems, unreadSitemaps } from './sitemaps.js';
import { pageCounts, recordCount } from './totals.js';

interface Hole {
  /** The page in this run, and in the earlier one. */
  readonly now: number;
  readonly was: number;
  readonly isGone: boolean;
}

/** Whether the earlier run knew what the page holds. */
const KNOWN = `(was.state IN ('done', 'duplicate') OR was.carried OR was.cause = 'redirect')`;
/** Whether a page that had led to others now asks that its links not be followed. */
const HIDES_LINKS = `EXISTS (SELECT 1 FROM json_each(now.notes, '$.directives') WHERE value IN ('nofollow', 'none'))
  AND EXISTS (SELECT 1 FROM links WHERE links.run = ?2 AND links.parent = was.id)`;
/** Whether a page of run ?2 gave rows or links, or had them carried over. */
const heldData = (page: string): string => `(${page}.state = 'done'
  OR EXISTS (SELECT 1 FROM links WHERE links.run = ?2 AND links.parent = ${page}.id AND kind != 'same')
  OR EXISTS (SELECT 1 FROM records WHERE records.run = ?2 AND shelf IN (${SHELF.unseen}, ${SHELF.halfSeen}) AND page = ${page}.id))`;
/**
 * Whether a page that had data now repeats, or redirects to, an earlier one of its list, which has not ended there. Many
 * sites answer so past a list's end. So a later page must show that, or else a pager that used to stop at its last page.
 */
const TURNS_BACK = `${heldData('was')}
  AND EXISTS (SELECT 1 FROM pages AS twin WHERE (twin.id = now.list OR twin.list = now.list) AND twin.depth < now.depth
    AND (twin.url = now.evidence OR twin.id IN (SELECT child FROM links WHERE links.run = ?1 AND links.parent = now.id)))
  AND (EXISTS (SELECT 1 FROM pages WHERE list = now.list AND id > now.id AND state = 'done')
    OR now.found_on NOT NULL AND (SELECT ${heldData('last')} FROM pages AS last
      WHERE last.list = was.list AND (last.state IN ('done', 'duplicate') OR last.carried) ORDER BY last.id DESC LIMIT 1))`;
/** Whether a page that had data of its own redirects, for the time being, to one that the run has anyway. */
const IS_DIVERTED = `now.cause = 'redirect' AND now.status IN (302, 303, 307) AND was.final_key IS NULL AND ${heldData('was')}`;
/** The pages that were not read whole. One that is new has no `was`, but may hide items of its list all the same. */
const HOLES = `
  SELECT now.id AS now, was.id AS was, now.cause IS 'gone' AS isGone, was.carried, coalesce(was.list, was.id, head.id) AS list
  FROM pages AS now
  LEFT JOIN pages AS was ON was.run = ?2 AND was.key = now.key AND was.type = now.type AND ${KNOWN}
  LEFT JOIN pages AS head ON head.run = ?2 AND (head.key, head.type) = (SELECT key, type FROM pages WHERE id = now.list)
  WHERE now.run = ?1 AND iif(was.id NOT NULL,
    now.state IN ('queued', 'failed', 'blank') OR now.cause IN ('no-items', 'disallowed', 'private-address', 'owner-skipped', 'no-copy')
      OR (now.state = 'done' AND (now.notes ->> '$.rendering.isCutShort' OR ${HIDES_LINKS}))
      OR (now.state = 'duplicate' AND iif(now.depth > 0, ${TURNS_BACK}, ${IS_DIVERTED})),
    head.id NOT NULL AND now.state IN ('queued', 'failed') AND now.cause IS NOT 'gone')`;
const COLUMNS = 'key, type, url, host, found_on, inherited, depth';
/** Whether a page of run ?1 is part of a list, or leads to others. */
const LISTS = `(list NOT NULL OR EXISTS (SELECT 1 FROM links WHERE links.run = ?1 AND links.parent = pages.id))`;
const SHIFT_MS = 3_600_000;

/** SQL for what identifies a record. */
function keyOf(fields: readonly string[]): string {
  const values = fields.map((name) => `data -> '$.${JSON.stringify(name).replaceAll("'", "''")}'`);
  return values.length > 0 ? `json_array(${values})` : 'data';
}

export interface Loss {
  readonly url: string;
  readonly records: number;
}

/** Whether a run was resumed halfway through its lists, so long after that items may have shifted past it, or come twice. */
export function hasShiftedLists(db: Database, run: number): boolean {
  if (!journalOf(db, run).some(({ type }) => type === 'resumed')) return false;
  const span = db.prepare<{ ms: number | null }>(
    `SELECT max(fetched_at) - min(fetched_at) AS ms FROM pages WHERE run = ?1 AND ${LISTS}`,
  );
  return (span.get(run)?.ms ?? 0) > SHIFT_MS;
}

/** Holds back a row that the same list gave again, on another page, after such a resumption. */
export function dropShiftedRows(db: Database, run: number, keyFields: readonly string[]): void {
  if (keyFields.length === 0 || !hasShiftedLists(db, run)) return;
  db.prepare(`
    UPDATE records SET shelf = ${SHELF.quarantined} WHERE id IN (SELECT id FROM (
      SELECT records.id, max(fetched_at) OVER (PARTITION BY coalesce(list, pages.id), ${keyOf(keyFields)}) - fetched_at AS age
      FROM records JOIN pages ON pages.id = page WHERE records.run = ? AND shelf = ${SHELF.good}
    ) WHERE age > ${SHIFT_MS})`).run(run);
}

/** Whether a run got behind something that the one before had missed, with no earlier run to say how much lay there. */
export function fillsUnknownHole(db: Database, run: number, before: number): boolean {
  const filled = db.prepare(`
    SELECT 1 FROM pages WHERE run = ?1 AND state = 'done' AND ${LISTS}
      AND (key, type) IN (SELECT key, type FROM pages WHERE run = ?2 AND state = 'failed' AND NOT carried) LIMIT 1`);
  if (filled.get(run, before)) return true;
  return sitemapHoles(db, run) < sitemapHoles(db, before) && recordCount(db, before, 'unseen') === 0;
}

/** Sitemaps are read last, and only as far as `maxPages` calls for. */
const sitemapHoles = (db: Database, run: number): number =>
  sitemapProblems(db, run).length + unreadSitemaps(db, run).length + Math.sign(pageCounts(db, run).queued);

/** Gives the pages behind which other pages' records went unseen, the greatest loss first. */
export function carryUnseen(db: Database, run: number, before: number, keyFields: readonly string[]): Loss[] {
  const holes = db
    .prepare<{ now: number; was: number | null; isGone: number; carried: number | null; list: number }>(HOLES)
    .all(run, before);
  const [missesSitemap, hasShifted] = [sitemapHoles(db, run) > 0, hasShiftedLists(db, run)];
  if (holes.length === 0 && !missesSitemap && !hasShifted) return [];
  const carrier = new Carrier(db, run, before, keyFields);
  const losses = holes.map(({ now, was, isGone, carried, list }) => {
    // Items shift between a list's pages. A page that was gone last time too hides none.
    const others = isGone && carried ? [] : carrier.pagesOfList(list);
    const own = was === null ? [] : [{ now, was, isGone: isGone === 1 }];
    return { id: now, records: carrier.carry([...own, ...others], now) };
  });
  if (missesSitemap) carrier.carry(carrier.followLinks('sitemap'), 0);
  if (hasShifted) carrier.carry(carrier.pagesOfAllLists(), 0);
  const urlOf = db.prepare<{ url: string }>('SELECT url FROM pages WHERE id = ?');
  return losses
    .filter(({ records }) => records > 0)
    .sort((a, b) => b.records - a.records)
    .map(({ id, records }) => ({ url: urlOf.get(id)?.url ?? '', records }));
}

class Carrier {
  readonly #db: Database;
  readonly #run: number;
  readonly #before: number;
  readonly #carried = new Set<number>();
  readonly #lists = new Set<number>();
  readonly #key: string;

  constructor(db: Database, run: number, before: number, keyFields: readonly string[]) {
    this.#db = db;
    this.#run = run;
    this.#before = before;
    this.#key = keyOf(keyFields);
    db.prepare('CREATE TEMP TABLE IF NOT EXISTS seen (key PRIMARY KEY)').run();
    db.prepare('DELETE FROM seen').run();
    db.prepare(
      `INSERT OR IGNORE INTO seen SELECT ${this.#key} FROM records WHERE run = ? AND shelf = ${SHELF.good}`,
    ).run(run);
    db.prepare('CREATE TEMP TABLE IF NOT EXISTS linked (list, child, PRIMARY KEY (list, child)) WITHOUT ROWID').run();
    db.prepare('DELETE FROM linked').run();
    db.prepare(`INSERT OR IGNORE INTO linked
      SELECT coalesce(list, links.parent), child FROM links LEFT JOIN pages ON id = links.parent WHERE links.run = ?`).run(
      run,
    );
  }

  pagesOfList(list: number): Hole[] {
    if (this.#lists.size === this.#lists.add(list).size) return [];
    const pages = this.#db.prepare<{ id: number }>(
      `SELECT id FROM pages AS was WHERE (id = ?1 OR list = ?1) AND ${KNOWN} ORDER BY id`,
    );
    return pages.all(list).map(({ id }) => this.#asHole(id));
  }

  pagesOfAllLists(): Hole[] {
    const pages = this.#db.prepare<{ id: number }>(`SELECT id FROM pages WHERE run = ?1 AND ${LISTS}`);
    return pages.all(this.#before).map(({ id }) => this.#asHole(id));
  }

  #asHole(was: number): Hole {
    const { now, cause } = this.#counterpart(was);
    return { now, was, isGone: cause === 'gone' };
  }

  /** Carries these pages and all that only they led to. Gives how many records that was, but for those of page `first`. */
  carry(holes: Hole[], first: number): number {
    const db = this.#db;
    let behind = 0;
    for (const { now, was, isGone } of holes) {
      if (this.#carried.size === this.#carried.add(was).size) continue;
      db.prepare(`UPDATE pages SET carried = 1 WHERE id = ?`).run(now);
      const copy = db.prepare(`
        INSERT INTO records (run, page, shelf, data) SELECT ?, ?, ${SHELF.unseen}, data FROM records
        WHERE run = ? AND shelf IN (${SHELF.good}, ${SHELF.unseen}, ${SHELF.halfSeen}) AND page = ? AND ${this.#key} NOT IN seen ORDER BY id`);
      const count = isGone ? 0 : Number(copy.run(this.#run, now, this.#before, was).changes);
      if (now !== first) behind += count;
      for (const hole of this.followLinks({ now, was })) holes.push(hole);
    }
    return behind;
  }

  /** Copies the earlier links of a page, or those from sitemaps. Gives the pages at their ends that this run never found. */
  followLinks(from: Omit<Hole, 'isGone'> | 'sitemap'): Hole[] {
    const db = this.#db;
    const select = `SELECT child, passes, kind FROM links JOIN pages AS was ON id = child WHERE links.run = ? AND ${KNOWN}`;
    const links = db.prepare<{ child: number; passes: string; kind: string }>(
      `${select} AND ${from === 'sitemap' ? 'kind' : 'links.parent'} = ?`,
    );
    const parent = from === 'sitemap' ? 0 : from.now;
    return links.all(this.#before, from === 'sitemap' ? from : from.was).flatMap(({ child, passes, kind }) => {
      const { now, state } = this.#counterpart(child);
      // A list that still leads there has said for itself what it passes on.
      db.prepare(`INSERT OR IGNORE INTO links SELECT ?1, ?2, ?3, ?4, ?5, 1 WHERE NOT EXISTS
        (SELECT 1 FROM linked WHERE child = ?3 AND list = coalesce((SELECT list FROM pages WHERE id = ?2), ?2))`).run(
        this.#run,
        parent,
        now,
        passes,
        kind,
      );
      return state === 'unseen' ? { now, was: child, isGone: false } : [];
    });
  }

  #counterpart(was: number): { now: number; state: string; cause: string | null } {
    const db = this.#db;
    const find = db.prepare<{ now: number; state: string; cause: string | null }>(
      'SELECT id AS now, state, cause FROM pages WHERE run = ? AND (key, type) = (SELECT key, type FROM pages WHERE id = ?)',
    );
    db.prepare(
      `INSERT OR IGNORE INTO pages (run, state, ${COLUMNS}, list) SELECT ?1, 'unseen', ${COLUMNS},
        (SELECT id FROM pages WHERE run = ?1 AND (key, type) = (SELECT key, type FROM pages WHERE id = was.list))
      FROM pages AS was WHERE id = ?2`,
    ).run(this.#run, was);
    return find.get(this.#run, was) as { now: number; state: string; cause: string | null };
  }
}

/** For a run that was killed as it ended. */
export function dropCarried(db: Database, run: number): void {
  db.prepare(`DELETE FROM records WHERE run = ? AND shelf >= ${SHELF.unseen}`).run(run);
  db.prepare('DELETE FROM links WHERE run = ? AND carried').run(run);
  db.prepare(`DELETE FROM pages WHERE run = ? AND state = 'unseen'`).run(run);
  db.prepare('UPDATE pages SET carried = 0 WHERE run = ? AND carried').run(run);
}
