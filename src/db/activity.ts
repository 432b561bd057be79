import { type Caused, causeText } from '../model/causes.js';
import type { PageState, Pause } from '../model/run.js';
import type { Project } from '../project/types.js';
import { journalOf } from './journal.js';
import { type Database, openRuns } from './schema.js';

/** One stretch of a host's timeline. */
export interface Slice {
  readonly index: number;
  readonly firstAt: number;
  readonly requests: number;
  readonly throttled: number;
  /** Requests a second. */
  readonly rate: number;
  /** Null where no gap was demanded. */
  readonly budget: number | null;
  readonly meanMs: number;
  readonly slowestMs: number;
}

export interface Timeline {
  readonly host: string;
  readonly requests: number;
  readonly spanMs: number;
  /** How many slices the span is cut into. Those with no request are not listed. */
  readonly length: number;
  readonly slices: readonly Slice[];
}

/** Pages in one state, grouped by why. */
export interface Causes {
  readonly pages: number;
  readonly groups: readonly { readonly cause: string | null; readonly count: number; readonly urls: string[] }[];
}

/** What a run did, at a size that does not grow with the run. */
export interface Activity {
  readonly requests: number;
  readonly hosts: number;
  readonly timelines: readonly Timeline[];
  readonly statuses: readonly { readonly status: number | null; readonly count: number }[];
  readonly pauseCount: number;
  readonly pauses: readonly (Pause & { readonly at: number })[];
  readonly skipped: Causes;
  readonly failed: Causes;
  readonly sitemapProblems: readonly string[];
}

const MAX = { hosts: 8, slices: 80, pauses: 50, causes: 40, urls: 25, problems: 25 };
const REQUESTS_PER_SLICE = 3;

// A wait is cut short on the timeline, or a run resumed next day would be two slivers.
const GAPS = `gaps AS (
  SELECT at, status, latency_ms, interval_ms, rowid AS turn,
    min(at - lag(at) OVER (ORDER BY at, rowid), max(60000, 2 * interval_ms)) AS gap
  FROM requests WHERE run = ?1 AND host = ?2)`;

// A rate is taken over the gaps before a slice's requests, not over its width, which would round it past the budget.
const SLICES = `WITH ${GAPS},
  timed AS (SELECT *, total(gap) OVER (ORDER BY at, turn) AS clock FROM gaps)
  SELECT min(CAST(clock * ?3 / ?4 AS INTEGER), ?3 - 1) AS "index", min(at) AS firstAt, count(*) AS requests,
    count(*) FILTER (WHERE status = 429) AS throttled,
    1000.0 * count(gap) / max(sum(gap), 1) AS rate,
    1000.0 * count(gap) / sum(interval_ms) FILTER (WHERE gap NOT NULL) AS budget,
    avg(latency_ms) AS meanMs, max(latency_ms) AS slowestMs
  FROM timed GROUP BY 1 ORDER BY 1`;

export async function activityOf(project: Project, run: number): Promise<Activity> {
  const database = await openRuns(project);
  const all = <Row>(sql: string) => database.prepare<Row>(sql).all(run);
  try {
    return await database.read(() => {
      const hosts = all<{ host: string; requests: number }>(
        'SELECT host, count(*) AS requests FROM requests WHERE run = ? GROUP BY 1 ORDER BY 2 DESC, 1',
      );
      const pauses = journalOf(database, run).filter((entry) => entry.type === 'paused');
      return {
        requests: hosts.reduce((sum, { requests }) => sum + requests, 0),
        hosts: hosts.length,
        timelines: hosts.slice(0, MAX.hosts).map(({ host, requests }) => timeline(database, run, host, requests)),
        statuses: all('SELECT status, count(*) AS count FROM requests WHERE run = ? GROUP BY 1 ORDER BY 1 NULLS LAST'),
        pauseCount: pauses.length,
        pauses: pauses.slice(-MAX.pauses).map(({ at, pause }) => ({ ...pause, at })),
        skipped: causes(database, run, 'skipped'),
        failed: causes(database, run, 'failed'),
        sitemapProblems: all<{ value: string }>(
          `SELECT value FROM sitemaps, json_each(problems) WHERE run = ? LIMIT ${MAX.problems}`,
        ).map(({ value }) => value),
      };
    });
  } finally {
    database.close();
  }
}

function timeline(database: Database, run: number, host: string, requests: number): Timeline {
  const span = database.prepare<{ ms: number }>(`WITH ${GAPS} SELECT total(gap) AS ms FROM gaps`).get(run, host);
  const spanMs = Math.max(span?.ms ?? 0, 1);
  const length = Math.min(Math.ceil(requests / REQUESTS_PER_SLICE), MAX.slices);
  return { host, requests, spanMs, length, slices: database.prepare<Slice>(SLICES).all(run, host, length, spanMs) };
}

function causes(database: Database, run: number, state: PageState): Causes {
  const groups = database
    .prepare<Caused & { count: number; pages: number; urls: string }>(
      `WITH ranked AS (
        SELECT cause, evidence, status, url, row_number() OVER (PARTITION BY cause, evidence, status ORDER BY id) AS place
        FROM pages WHERE run = ? AND state = ?)
      SELECT cause, evidence, status, count(*) AS count, sum(count(*)) OVER () AS pages,
        json_group_array(url) FILTER (WHERE place <= ${MAX.urls}) AS urls
      FROM ranked GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1, 2 LIMIT ${MAX.causes}`,
    )
    .all(run, state);
  return {
    pages: groups[0]?.pages ?? 0,
    groups: groups.map(({ count, urls, ...caused }) => ({ cause: causeText(caused), count, urls: JSON.parse(urls) })),
  };
}
