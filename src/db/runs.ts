import type { Pause, RunKind, RunState, RunSummary } from '../model/run.js';
import type { Project } from '../project/types.js';
import { appendEvent, journalOf } from './journal.js';
import { tryLock } from './lock.js';
import { type Database, readRuns } from './schema.js';
import { totalsOf } from './totals.js';

export interface RunRow {
  readonly id: number;
  readonly kind: RunKind;
  readonly state: RunState;
  readonly started_at: number;
  readonly ended_at: number | null;
  readonly pruned_at: number | null;
  readonly reasons: string;
  readonly review_id: number;
  readonly fingerprint: string;
  readonly columns: string;
  readonly totals: string | null;
  readonly replay_of: number | null;
  readonly selectors: string | null;
  readonly one_parent: number;
}

const KILLED = 'Its process ended before it did.';

export function summaryOf(db: Database, row: RunRow): RunSummary {
  return {
    id: row.id,
    kind: row.kind,
    state: row.state,
    startedAt: new Date(row.started_at).toISOString(),
    endedAt: row.ended_at === null ? null : new Date(row.ended_at).toISOString(),
    prunedAt: row.pruned_at === null ? null : new Date(row.pruned_at).toISOString(),
    reasons: JSON.parse(row.reasons),
    reviewId: row.review_id,
    columns: JSON.parse(row.columns),
    totals: row.totals === null ? totalsOf(db, row.id) : JSON.parse(row.totals),
    ...(row.replay_of !== null && { replayOf: row.replay_of }),
  };
}

export const runRow = (db: Database, id: number): RunRow =>
  db.prepare<RunRow>('SELECT * FROM runs WHERE id = ?').get(id) as RunRow;

/** The latest pilot or run that fetched its own pages, or the latest in one state. */
export function latestRun(db: Database, kind: RunKind, state: RunState | null = null): RunRow | undefined {
  return db
    .prepare<RunRow>(
      'SELECT * FROM runs WHERE kind = ? AND state = coalesce(?, state) AND replay_of IS NULL ORDER BY id DESC LIMIT 1',
    )
    .get(kind, state);
}

/** The last accepted run, or the last whose pages were fetched before those of run `night`. */
export function acceptedBefore(db: Database, night = Number.MAX_SAFE_INTEGER): RunRow | undefined {
  return db
    .prepare<RunRow>(
      `SELECT * FROM runs WHERE state = 'accepted' AND coalesce(replay_of, id) < ? ORDER BY id DESC LIMIT 1`,
    )
    .get(night);
}

export interface NewRun {
  readonly kind: RunKind;
  readonly reviewId: number;
  readonly fingerprint: string;
  readonly selectors: string;
  readonly columns: readonly string[];
  readonly required: Readonly<Record<string, readonly string[]>>;
  readonly replayOf?: number | undefined;
}

/** Starts a pilot or run, or takes up `resumed` again. Gives its number. Call it under the project's lock. */
export function startRun(db: Database, run: NewRun, resumed?: RunRow): number {
  db.prepare(
    `UPDATE runs SET state = iif(replay_of, 'abandoned', 'interrupted'), reasons = ? WHERE state = 'running'`,
  ).run(JSON.stringify([KILLED]));
  const { lastInsertRowid } = db
    .prepare(`
      INSERT INTO runs (id, kind, state, started_at, review_id, fingerprint, selectors, columns, required, replay_of)
      VALUES (?1, ?2, 'running', ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE SET state = 'running', ended_at = NULL,
        reasons = '[]', totals = NULL, review_id = ?4, fingerprint = ?5, selectors = ?6, columns = ?7, required = ?8`)
    .run(
      resumed?.id ?? null,
      run.kind,
      Date.now(),
      run.reviewId,
      run.fingerprint,
      run.selectors,
      JSON.stringify(run.columns),
      JSON.stringify(run.required),
      run.replayOf ?? null,
    );
  const id = resumed?.id ?? Number(lastInsertRowid);
  appendEvent(db, id, { type: resumed ? 'resumed' : 'started', review: run.reviewId });
  return id;
}

export function abandonRun(db: Database, id: number): void {
  db.prepare(`UPDATE runs SET state = 'abandoned' WHERE id = ?`).run(id);
  dropScratch(db, id);
  appendEvent(db, id, { type: 'ended', state: 'abandoned' });
}

/** What only an unfinished run needs. */
function dropScratch(db: Database, id: number): void {
  db.prepare('UPDATE pages SET own = NULL, cookies = NULL WHERE run = ? AND coalesce(own, cookies) NOT NULL').run(id);
}

/** `conclude` is given the run with its totals, and decides how it ends. */
export function endRun(
  db: Database,
  id: number,
  conclude: (run: RunSummary) => readonly [RunState, readonly string[]],
): RunSummary {
  db.prepare('UPDATE runs SET ended_at = ?, totals = ? WHERE id = ?').run(
    Date.now(),
    JSON.stringify(totalsOf(db, id)),
    id,
  );
  const run = summaryOf(db, runRow(db, id));
  const [state, reasons] = conclude(run);
  db.prepare('UPDATE runs SET state = ?, reasons = ? WHERE id = ?').run(state, JSON.stringify(reasons), id);
  if (state !== 'paused') appendEvent(db, id, { type: 'ended', state });
  if (run.kind === 'pilot' || (state !== 'paused' && state !== 'interrupted')) dropScratch(db, id);
  return { ...run, state, reasons };
}

/** A hook may add fields and drop them, so the columns are those that the records have. */
export function takeColumnsFromRecords(db: Database, id: number): void {
  const found = db
    .prepare<{ key: string }>(
      'SELECT DISTINCT field.key FROM records, json_each(data) AS field WHERE run = ? AND shelf < 2',
    )
    .all(id)
    .map(({ key }) => key);
  const declared = (JSON.parse(runRow(db, id).columns) as string[]).filter((column) => found.includes(column));
  if (found.length > 0)
    db.prepare('UPDATE runs SET columns = ? WHERE id = ?').run(
      JSON.stringify([...new Set([...declared, ...found])]),
      id,
    );
}

export const lastPauseOf = (db: Database, run: number): Pause | null =>
  journalOf(db, run).findLast((entry) => entry.type === 'paused')?.pause ?? null;

/** A project's pilots and runs, oldest first. */
export async function allRuns(project: Project): Promise<RunSummary[]> {
  const runs = await readRuns(project, [], (db) =>
    db
      .prepare<RunRow>('SELECT * FROM runs ORDER BY id')
      .all()
      .map((row) => summaryOf(db, row)),
  );
  const unlock = runs.some(({ state }) => state === 'running') ? await tryLock(project) : null;
  if (!unlock) return runs;
  unlock();
  return runs.map((run) =>
    run.state === 'running' ? { ...run, state: run.replayOf ? 'abandoned' : 'interrupted', reasons: [KILLED] } : run,
  );
}
