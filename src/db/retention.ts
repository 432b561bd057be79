import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { isUnfinished } from '../model/run.js';
import type { Project } from '../project/types.js';
import type { KeptPages } from './kept.js';
import { type RunRow, summaryOf } from './runs.js';
import type { Database } from './schema.js';

type Retention = NonNullable<Project['retention']>;

/** Small transactions keep the log small, and let other projects in the process go on. */
const BATCH_ROWS = 5000;
const OLDEST_KEPT = `SELECT id, started_at FROM runs WHERE id = (SELECT min(coalesce(replay_of, id)) FROM runs WHERE pruned_at IS NULL)`;

/** The pilots and runs past either limit. `rows` are newest first. */
function expired(rows: readonly RunRow[], { runs, ageMs }: Retention, now: number): RunRow[] {
  // A replay takes its source's place.
  const accepted = rows
    .filter(({ state }) => state === 'accepted')
    .filter((row, at, newer) => (newer[at - 1]?.replay_of ?? 0) !== (row.replay_of ?? row.id));
  // --changes compares the last two accepted runs, and a replay is made from the last that fetched its pages.
  const needed = [...accepted.slice(0, 2), rows.find(({ kind, replay_of }) => kind === 'run' && replay_of === null)];
  const oldestKept = (runs && accepted[runs - 1]?.id) ?? 0;
  return rows.filter((row) => {
    if (isUnfinished(row) || needed.includes(row)) return false;
    return row.id < oldestKept || (ageMs !== null && now - (row.ended_at ?? row.started_at) > ageMs);
  });
}

/** Applies the project's retention, under its lock. A failure is only a warning: the next pruning finishes the work. */
export async function prune({ retention, dataFolder }: Project, db: Database, kept: KeptPages): Promise<string | null> {
  if (!retention) return null;
  try {
    const pruned = await db.write(() => mark(db, retention, Date.now()));
    for (const run of pruned) await deleteRows(db, run);
    const oldest = await db.read(() => db.prepare<RunRow>(OLDEST_KEPT).get());
    if (oldest && pruned.size > 0) await kept.dropBefore(oldest.id, oldest.started_at);
    const folder = join(dataFolder, 'pages');
    for (const name of existsSync(folder) ? await readdir(folder) : []) {
      if (pruned.has(Number(/^run-(\d+)-\d+\.\w+\.txt$/.exec(name)?.[1]))) await rm(join(folder, name));
    }
    return null;
  } catch (error) {
    return `Old runs were not all pruned: ${(error as Error).message}`;
  }
}

/** Gives every pruned run, from now or before. Each keeps its totals, which could not be counted again. */
function mark(db: Database, retention: Retention, now: number): Set<number> {
  const rows = db.prepare<RunRow>('SELECT * FROM runs WHERE pruned_at IS NULL ORDER BY id DESC').all();
  for (const row of expired(rows, retention, now)) {
    const totals = JSON.stringify(summaryOf(db, row).totals);
    db.prepare('UPDATE runs SET pruned_at = ?, totals = ? WHERE id = ?').run(now, totals, row.id);
  }
  const marked = db.prepare<{ id: number }>('SELECT id FROM runs WHERE pruned_at').all();
  return new Set(marked.map(({ id }) => id));
}

async function deleteRows(db: Database, run: number): Promise<void> {
  for (const table of ['records', 'pages', 'requests', 'sitemaps']) {
    const sql = `DELETE FROM ${table} WHERE rowid IN (SELECT rowid FROM ${table} WHERE run = ? LIMIT ${BATCH_ROWS})`;
    while ((await db.write(() => db.prepare(sql).run(run))).changes > 0) await breathe();
  }
  await db.write(() => db.prepare('DELETE FROM links WHERE run = ?').run(run));
}
