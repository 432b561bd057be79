import type { Pause, RunKind, RunNote, RunState, RunSummary, RunTotals } from '../model/run.js';
import type { Project } from '../project/types.js';
import type { ToldDrift } from '../verify/drift-text.js';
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
  readonly keyed_by: string | null;
  readonly one_parent: number;
  readonly own_records: number | null;
  readonly warnings: string | null;
  readonly memory: string;
  readonly is_archived: number;
}

/** What later runs, and comparisons with them, need to know of a run. */
export interface RunMemory {
  /** A digest of all that decided what was read from its pages. */
  readonly readWith?: string;
  /** For each field, a hash of the selectors that read it. A field that its owner has changed is not held to its old values. */
  readonly fields?: Readonly<Record<string, number>>;
  /** A pilot's median latency on each host. */
  readonly latencies?: Readonly<Record<string, number>>;
  /** No run so far has read every sitemap whole, so a page that first turns up in one need not be new. */
  readonly hasUnchartedSitemaps?: boolean;
  /** The sitemap files that have redirected on every run so far. Once one stops, it may list what was there all along. */
  readonly redirectedSitemaps?: Readonly<Record<string, true>>;
  /** The sitemap files that led to others. */
  readonly sitemapIndexes?: Readonly<Record<string, true>>;
  /** Sitemaps or lists have missed a change, and have not told of one truly since. */
  readonly distrustsSignals?: boolean;
  /** It was resumed so long after it began that items may have moved between the pages of its lists. */
  readonly hasShiftedLists?: boolean;
  /** A person accepted it, so the site is now as it found it. */
  readonly isOverruled?: boolean;
  /** Only a run that was judged has one. */
  readonly verdict?: Verdict;
}

/** A judged run's reasons, by their kinds. */
export interface Verdict {
  /** The quality limits that it missed, as sentences. */
  readonly misses: readonly string[];
  readonly drifts: readonly ToldDrift[];
  readonly notes: readonly RunNote[];
}

export const memoryOf = ({ memory }: RunRow): RunMemory => JSON.parse(memory);

export function remember(db: Database, id: number, memory: RunMemory): void {
  db.prepare('UPDATE runs SET memory = json_patch(memory, ?) WHERE id = ?').run(JSON.stringify(memory), id);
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
    ...(row.warnings !== null && { warnings: JSON.parse(row.warnings) }),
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

/** The latest run, which may be a replay. */
export const lastRun = (db: Database): RunRow | undefined =>
  db.prepare<RunRow>(`SELECT * FROM runs WHERE kind = 'run' ORDER BY id DESC LIMIT 1`).get();

/** The last accepted run, or the last whose pages were fetched before those of run `night`. */
export function acceptedBefore(db: Database, night = Number.MAX_SAFE_INTEGER): RunRow | undefined {
  return db
    .prepare<RunRow>(
      `SELECT * FROM runs WHERE state = 'accepted' AND coalesce(replay_of, id) < ? ORDER BY id DESC LIMIT 1`,
    )
    .get(night);
}

/** The last pilot that passed before a run began. */
export const pilotBefore = (db: Database, run: number): RunRow | undefined =>
  db.prepare<RunRow>(`SELECT * FROM runs WHERE state = 'passed' AND id < ? ORDER BY id DESC LIMIT 1`).get(run);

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
  appendEvent(db, id, { type: 'ended', state: 'abandoned' });
}

export interface Conclusion extends Pick<RunSummary, 'state' | 'reasons' | 'warnings'> {
  readonly signals?: RunTotals['signals'] | undefined;
}

/** `conclude` is given the run with its totals, and decides how it ends. */
export function endRun(db: Database, id: number, conclude: (run: RunSummary) => Conclusion): RunSummary {
  const run = summaryOf(db, { ...runRow(db, id), totals: null });
  const { state, reasons, warnings = [], signals } = conclude(run);
  db.prepare('UPDATE runs SET ended_at = ?, totals = ?, state = ?, reasons = ?, warnings = ? WHERE id = ?').run(
    Date.now(),
    JSON.stringify({ ...run.totals, signals }),
    state,
    JSON.stringify(reasons),
    warnings.length > 0 ? JSON.stringify(warnings) : null,
    id,
  );
  if (state !== 'paused') appendEvent(db, id, { type: 'ended', state });
  return summaryOf(db, runRow(db, id));
}

/** Changes what is said of a run that has ended. */
export function amendRun(
  db: Database,
  id: number,
  { state, reasons }: Pick<RunSummary, 'state' | 'reasons'>,
): RunSummary {
  db.prepare('UPDATE runs SET state = ?, reasons = ? WHERE id = ?').run(state, JSON.stringify(reasons), id);
  return summaryOf(db, runRow(db, id));
}

export function setColumns(db: Database, id: number, columns: readonly string[]): void {
  db.prepare('UPDATE runs SET columns = ? WHERE id = ?').run(JSON.stringify(columns), id);
}

/** Notes the settings that a run's keys are made with. False where it had those already. */
export const setKeying = (db: Database, id: number, keying: string): boolean =>
  db.prepare('UPDATE runs SET keyed_by = ?1 WHERE id = ?2 AND keyed_by IS NOT ?1').run(keying, id).changes > 0;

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
