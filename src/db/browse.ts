// A run's records, a screenful at a time.
import { type Database, SHELF } from './schema.js';

export interface Browsing {
  readonly run: number;
  readonly shelf: keyof typeof SHELF;
  /** Every word has to be in one of a record's values, in any case. */
  readonly words: readonly string[];
  readonly sort?: { readonly column: string; readonly isDescending: boolean } | undefined;
}

export interface ShownRecord {
  readonly id: number;
  readonly data: string;
  /** Of its page. */
  readonly url: string;
  readonly key: string;
  readonly type: string;
}

/** SQLite's LIKE knows the case of ASCII alone. */
function globFor(word: string): string {
  const letters = [...word].map((letter) => {
    const cases = new Set(
      [letter, letter.toLowerCase(), letter.toUpperCase()].filter((each) => [...each].length === 1),
    );
    return cases.size > 1 || '*?['.includes(letter) ? `[${[...cases].join('')}]` : letter;
  });
  return `*${letters.join('')}*`;
}

const pathOf = (column: string): string => `$.${JSON.stringify(column)}`;
// The first test is quick, and the second leaves out the names of fields.
const HAS_WORD = 'AND data GLOB ? AND EXISTS (SELECT 1 FROM json_each(data) WHERE value GLOB ?)';

/** In the order of an export, unless sorted. Empty values come last either way. */
export function recordIds(db: Database, { run, shelf, words, sort }: Browsing): number[] {
  const order = sort ? `data ->> ? COLLATE NOCASE ${sort.isDescending ? 'DESC' : 'ASC'} NULLS LAST,` : '';
  const sql = `SELECT json_group_array(id) AS ids FROM (
    SELECT id FROM records WHERE run = ? AND shelf = ? ${words.map(() => HAS_WORD).join(' ')} ORDER BY ${order} page, id)`;
  const patterns = words.flatMap((word) => [globFor(JSON.stringify(word).slice(1, -1)), globFor(word)]);
  const row = db
    .prepare<{ ids: string }>(sql)
    .get(run, SHELF[shelf], ...patterns, ...(sort ? [pathOf(sort.column)] : []));
  return JSON.parse(row?.ids ?? '[]');
}

export const recordById = (db: Database, id: number): ShownRecord | undefined =>
  db
    .prepare<ShownRecord>(
      'SELECT records.id, data, url, key, type FROM records JOIN pages ON pages.id = page WHERE records.id = ?',
    )
    .get(id);

/** The record of `run` that has the same values in `fields` or, with no fields, the only one of the same page. */
export function sameRecordIn(
  db: Database,
  run: number,
  record: ShownRecord,
  fields: readonly string[],
): string | undefined {
  const good = `run = ?1 AND shelf = ${SHELF.good}`;
  const isSame = fields.map((_, at) => `AND data -> ?${at + 5} IS ?2 -> ?${at + 5}`).join(' ');
  const find = (where: string) =>
    db
      .prepare<{ data: string }>(`SELECT data FROM records WHERE ${good} AND ${where} ${isSame} LIMIT 2`)
      .all(run, record.data, record.key, record.type, ...fields.map(pathOf));
  const onPage = find('page = (SELECT id FROM pages WHERE run = ?1 AND key = ?3 AND type = ?4)');
  if (fields.length === 0) return onPage.length === 1 ? onPage[0]?.data : undefined;
  // An item of a list moves from page to page.
  return (onPage[0] ?? find('instr(data, ?2 -> ?5)')[0])?.data;
}

export const urlsOfType = (db: Database, type: string, limit: number): string[] =>
  db
    .prepare<{ url: string }>(
      `SELECT url FROM pages WHERE run = (SELECT max(id) FROM runs) AND type = ? AND state != 'skipped' LIMIT ?`,
    )
    .all(type, limit)
    .map(({ url }) => url);
