import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { exportRecords, loadProject } from 'mayfetch/scrape';
import { expect } from 'vitest';

export function query({ dataFolder }, sql, ...values) {
  const db = new DatabaseSync(join(dataFolder, 'runs.sqlite'));
  try {
    return db.prepare(sql).all(...values);
  } finally {
    db.close();
  }
}

/** The latest run's rows that are not quarantined, whatever state it is in. */
export const keptRows = (project) =>
  query(project, 'SELECT data FROM records WHERE run = (SELECT max(id) FROM runs) AND NOT shelf').map(({ data }) =>
    JSON.parse(data),
  );

export async function expectEveryChairOnce({ file }, count) {
  const rows = [];
  for await (const { name, price } of exportRecords(await loadProject(file))) rows.push([name, price]);
  expect(rows.sort((a, b) => a[1] - b[1])).toEqual(
    Array.from({ length: count }, (_, at) => [`Chair ${at + 1}`, at + 1.5]),
  );
}
