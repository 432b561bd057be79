// An archived run, opened for look-ups by address. Its index is a temporary table, which spills to a file that has no name.
import { keyingOf, keyOfAddress } from '../model/identity.js';
import type { Traits } from '../model/page.js';
import type { Project } from '../project/types.js';
import { archive, COPY_DIGEST_LENGTH, type Details, type StoredPage, USUAL } from './archive.js';
import { memoryOf, type RunMemory, type RunRow } from './runs.js';
import type { Database } from './schema.js';
import { traitsAt, type WorkingPage } from './working-pages.js';

export type EarlierPage = StoredPage & Details & Pick<WorkingPage, 'traits' | 'downloadedAt' | 'madeAt' | 'copy'>;

/** The brand keeps a false `hadData` from being read as "there was no page". */
type PageWithData = EarlierPage & { readonly hadData: true };

/** Whether the earlier run believed that a page holds records or leads to others, even if it did not get to see it. */
export const hadData = (page: EarlierPage | undefined): page is PageWithData =>
  page !== undefined &&
  (page.state === 'done' || page.unseen.length > 0 || page.links.some(([, kind]) => kind !== 'same'));

/** Whether a kept copy is the one that the page was read from. */
export const wasReadFrom = ({ copy }: EarlierPage, digest: string): boolean =>
  copy?.slice(0, COPY_DIGEST_LENGTH) === digest.slice(0, COPY_DIGEST_LENGTH);

const NO_LOOKS = { traits: null, name: null, content: null, madeAt: null, modifiedAt: null };
const SET_UP = [
  `CREATE TEMP TABLE IF NOT EXISTS earlier (run, id, key, final_key, type, host, address, list, name, digest, is_done, is_uncharted, downloaded_at,
    PRIMARY KEY (run, id)) WITHOUT ROWID`,
  'CREATE INDEX IF NOT EXISTS earlier_by_key ON earlier (run, key, type)',
  'CREATE INDEX IF NOT EXISTS earlier_by_final_key ON earlier (run, final_key) WHERE final_key NOT NULL',
  'CREATE INDEX IF NOT EXISTS earlier_by_address ON earlier (run, address)',
  'CREATE INDEX IF NOT EXISTS earlier_by_list ON earlier (run, list) WHERE list != address',
  'CREATE INDEX IF NOT EXISTS earlier_by_name ON earlier (run, host, type, name) WHERE is_done',
];
type Index = 'key' | 'final_key' | 'address' | 'list' | 'name';
const TEXTS = `CROSS JOIN page_versions AS version ON version.id = page.version
  LEFT JOIN page_details AS details ON details.id = page.details`;

export class EarlierRun {
  readonly id: number;
  readonly row: RunRow;
  readonly memory: RunMemory;
  readonly #db: Database;

  private constructor(db: Database, row: RunRow) {
    this.#db = db;
    this.id = row.id;
    this.row = row;
    this.memory = memoryOf(row);
  }

  /** Its pages get the keys that the project's settings give today. */
  static async open(db: Database, row: RunRow, project: Project): Promise<EarlierRun> {
    if (!row.is_archived) await db.write(() => archive(db, row.id));
    await db.read(() => {
      for (const sql of SET_UP) db.prepare(sql).run();
      db.prepare('DELETE FROM earlier WHERE run = ?').run(row.id);
      db.prepare(`INSERT INTO earlier SELECT run, page.id, version.text ->> 'key', version.text ->> 'finalKey',
          version.text ->> 'type', version.text ->> 'host', details.text ->> 'address', version.text ->> 'list',
          details.text ->> 'name', iif(version.text ->> 'doubt' IS NULL, details.text ->> 'digest', NULL), version.text ->> 'state' = 'done',
          details.text ->> 'isUncharted', fetched - downloaded
        FROM archived_pages AS page ${TEXTS} WHERE run = ?`).run(row.id);
    });
    const run = new EarlierRun(db, row);
    if (row.keyed_by !== keyingOf(project.scope)) await db.read(() => run.#rekey(project));
    return run;
  }

  /** Where two of its pages are one today, the one that was read. */
  page({ key, type }: { readonly key: string; readonly type: string }): EarlierPage | undefined {
    return this.#select('key', 'key = ?2 AND type = ?3 ORDER BY is_done DESC, earlier.id LIMIT 1', key, type)[0];
  }

  /** The pages of any type that were asked for at this key, or that ended there. */
  pagesAt(key: string): EarlierPage[] {
    return [
      ...this.#select('key', 'key = ?2 ORDER BY earlier.id', key),
      ...this.#select('final_key', 'final_key = ?2', key),
    ];
  }

  atAddress(address: number): EarlierPage | undefined {
    return this.#select('address', 'address = ?2', address)[0];
  }

  /** The pages of the list whose first page has this address, from first to last. */
  pagesOfList(list: number): EarlierPage[] {
    const later = this.#select('list', 'list = ?2 AND list != address', list);
    return [...this.#select('address', 'address = ?2', list), ...later].sort(
      (a, b) => a.depth - b.depth || a.id - b.id,
    );
  }

  /** The one page of a type that had this title and heading, if just one had. */
  onlyPageNamed(host: string, type: string, name: number): EarlierPage | undefined {
    const pages = this.#select('name', 'is_done AND host = ?2 AND type = ?3 AND name = ?4 LIMIT 2', host, type, name);
    return pages.length === 1 ? pages[0] : undefined;
  }

  /** Some of a host's pages that gave data, in no order that means anything. */
  sample(host: string, type: string, limit: number): EarlierPage[] {
    return this.#select('name', 'is_done AND host = ?2 AND type = ?3 ORDER BY name LIMIT ?4', host, type, limit);
  }

  /** The first and the last few pages of a type that gave data, since a list's last page is unlike the others. */
  endsOfType(type: string, limit: number): EarlierPage[] {
    const from = (end: string, count: number) =>
      this.#select(null, `is_done AND type = ?2 ORDER BY earlier.id ${end} LIMIT ?3`, type, count);
    return [...new Map([...from('ASC', limit - 1), ...from('DESC', 1)].map((page) => [page.id, page])).values()];
  }

  /** The pages of a type that have gone longest without a whole download. */
  longestUnchecked(type: string, limit: number): EarlierPage[] {
    const oldest =
      'SELECT id FROM earlier WHERE run = ?1 AND is_done AND type = ?2 ORDER BY downloaded_at, id LIMIT ?3';
    return this.#select(null, `earlier.id IN (${oldest}) ORDER BY downloaded_at`, type, limit);
  }

  /** The addresses of its lists in which a page was in doubt, is missing from the unfinished run `now`, or gives something else there. */
  changedLists(now: number): number[] {
    return this.#db
      .prepare<{ list: number }>(`
        SELECT DISTINCT earlier.list FROM earlier LEFT JOIN pages ON pages.run = ?2 AND (pages.key, pages.type) = (earlier.key, earlier.type)
        WHERE earlier.run = ?1 AND (earlier.digest IS NULL OR pages.digest IS NOT earlier.digest)`)
      .all(this.id, now)
      .map(({ list }) => list);
  }

  /** Its pages that the unfinished run `now` has not found. */
  *missingFrom(now: number): Generator<EarlierPage> {
    const isMissing = 'NOT EXISTS (SELECT 1 FROM pages WHERE run = ?3 AND (key, type) = (earlier.key, earlier.type))';
    yield* this.#each(isMissing, now);
  }

  /** Those, and the ones that `now` found on a page whose second answer no longer leads to them. */
  unlinkedIn(now: number): Generator<EarlierPage> {
    const isUnlinked = `NOT EXISTS (SELECT 1 FROM pages WHERE run = ?3 AND (key, type) = (earlier.key, earlier.type)
      AND EXISTS (SELECT 1 FROM links WHERE (run, parent, child) = (?3, coalesce(pages.parent, 0), pages.id)))`;
    return this.#each(isUnlinked, now);
  }

  /** Its pages from which the unfinished run `now` may have read something else. One that gives only links has no digest. */
  changedIn(now: number): Generator<EarlierPage> {
    const isChanged = `EXISTS (SELECT 1 FROM pages WHERE run = ?3 AND (key, type) = (earlier.key, earlier.type)
      AND state = 'done' AND (digest IS NULL OR digest IS NOT earlier.digest))`;
    return this.#each(isChanged, now);
  }

  uncharted(): Generator<EarlierPage> {
    return this.#each('is_uncharted');
  }

  each(): Generator<EarlierPage> {
    return this.#each('1');
  }

  /** What a page looked like when it was last right. */
  traitsOf(page: EarlierPage | undefined): Traits | undefined {
    return hadData(page) ? traitsAt(this.#db, page) : undefined;
  }

  *#each(clause: string, ...values: number[]): Generator<EarlierPage> {
    const after = (id: number) =>
      this.#select(null, `earlier.id > ?2 AND ${clause} ORDER BY earlier.id LIMIT 200`, id, ...values);
    for (let pages = after(0); pages.length > 0; pages = after(pages.at(-1)?.id ?? 0)) yield* pages;
  }

  /** Left to choose, SQLite takes `run` to be selective, and scans the whole run for each look-up. */
  #select(index: Index | null, clause: string, ...values: (string | number)[]): EarlierPage[] {
    const fetchedAt = 'fetched + (SELECT started_at FROM runs WHERE id = ?1)';
    return this.#db
      .prepare<{ version: string; details: string | null; row: string }>(`
        SELECT version.text AS version, details.text AS details, json_object('id', page.id, 'key', key, 'finalKey', final_key,
          'traits', traits, 'copy', copy, 'fetchedAt', ${fetchedAt}, 'downloadedAt', ${fetchedAt} - downloaded,
          'madeAt', ${fetchedAt} - age * 1000) AS row
        FROM earlier ${index ? `INDEXED BY earlier_by_${index}` : ''}
        CROSS JOIN archived_pages AS page ON (page.run, page.id) = (earlier.run, earlier.id) ${TEXTS}
        WHERE earlier.run = ?1 AND ${clause}`)
      .all(this.id, ...values)
      .map(({ version, details, row }) => {
        const page = { ...USUAL, ...JSON.parse(version), ...JSON.parse(details ?? '{}'), ...JSON.parse(row) };
        // A person who accepted this run has said that the site no longer looks as its unseen pages once did.
        return this.memory.isOverruled && page.state !== 'done' ? { ...page, ...NO_LOOKS } : page;
      });
  }

  #rekey(project: Project): void {
    const keyOf = keyOfAddress(project);
    const update = this.#db.prepare('UPDATE earlier SET key = ?, final_key = ? WHERE run = ? AND id = ?');
    for (const { id, url, key, finalKey, cause } of this.each()) {
      if (cause === 'too-long' || (keyOf(url) === key && finalKey === null)) continue;
      update.run(keyOf(url), finalKey && keyOf(finalKey), this.id, id);
    }
  }
}
