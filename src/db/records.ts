import type { Row } from '../extract/graph.js';
import { type Database, SHELF } from './schema.js';

export interface StoredRecord {
  readonly id: number;
  readonly page: number;
  readonly data: string;
  /** Of its page. */
  readonly url: string;
  readonly key: string;
  readonly type: string;
}

const BATCH = { rows: 200, bytes: 4 * 2 ** 20 };
const AFTER = 'records.run = ? AND shelf = ? AND (page, records.id) > (?, ?) ORDER BY page, records.id LIMIT ?';

/** The next few of a run's records, in the order in which their pages were found. Large ones come in smaller batches. */
export function recordsAfter(
  db: Database,
  run: number,
  shelf: keyof typeof SHELF,
  last?: StoredRecord,
): StoredRecord[] {
  const from = [run, SHELF[shelf], last?.page ?? 0, last?.id ?? 0];
  const sizes = db.prepare<{ bytes: number }>(`SELECT octet_length(data) AS bytes FROM records WHERE ${AFTER}`);
  let room = BATCH.bytes;
  const fitting = sizes.all(...from, BATCH.rows).filter(({ bytes }) => {
    room -= bytes;
    return room >= 0;
  });
  return db
    .prepare<StoredRecord>(
      `SELECT records.id, page, data, url, key, type FROM records JOIN pages ON pages.id = page WHERE ${AFTER}`,
    )
    .all(...from, Math.max(fitting.length, 1));
}

export const recordsOfPage = (db: Database, run: number, page: number): Row[] =>
  db
    .prepare<{ data: string }>(
      `SELECT data FROM records WHERE run = ? AND shelf = ${SHELF.good} AND page = ? ORDER BY id`,
    )
    .all(run, page)
    .map(({ data }) => JSON.parse(data));

/** In the order in which they were read. */
export const firstRecords = (db: Database, run: number, limit: number): Row[] =>
  db
    .prepare<{ data: string }>(`SELECT data FROM records WHERE run = ? AND shelf = ${SHELF.good} ORDER BY id LIMIT ?`)
    .all(run, limit)
    .map(({ data }) => JSON.parse(data));
