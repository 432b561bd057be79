// What a run did, at a size that does not grow with its pages.
import type { Row } from '../extract/graph.js';
import { type Caused, causeHeading } from '../model/causes.js';
import type { JournalEntry, PageState } from '../model/run.js';
import type { Project } from '../project/types.js';
import { journalOf } from './journal.js';
import { notedPreferences } from './pages.js';
import { recordsAfter } from './records.js';
import { type Database, openRuns, SHELF } from './schema.js';
import { sitemapProblems } from './sitemaps.js';
import { type Timeline, timelineOf } from './timeline.js';

/** From a start or a resumption to the next stop. */
export interface Sitting {
  readonly review: number;
  readonly from: number;
  /** Of a process that was killed or is still going, its last sign of life. */
  readonly to: number;
  readonly hasStopped: boolean;
  readonly requests: number;
}

/** What a run asked of its sites, and when. */
export interface Traffic {
  readonly journal: readonly JournalEntry[];
  readonly sittings: readonly Sitting[];
  readonly requests: number;
  readonly hosts: number;
  readonly timelines: readonly Timeline[];
  readonly statuses: readonly { readonly status: number | null; readonly count: number }[];
}

/** The pages in one state for one cause and, if that is robots.txt, for one rule. */
export interface PageGroup extends Pick<Caused, 'cause'> {
  readonly state: PageState;
  readonly rule: string | null;
  readonly count: number;
  readonly pages: readonly (Caused & { readonly url: string })[];
}

/** What came of a run's pages, other than its good records. */
export interface Findings {
  readonly groups: readonly PageGroup[];
  /** Pages under rules that did not fit. */
  readonly underOtherRules: number;
  readonly heldBack: readonly { readonly url: string; readonly record: Row }[];
  /** The pages with the most unseen records. */
  readonly unseen: readonly { readonly url: string; readonly records: number }[];
  readonly preferences: ReturnType<typeof notedPreferences>;
  readonly sitemapProblems: readonly string[];
}

const MAX = { hosts: 8, resumptions: 50, rules: 40, urls: 25, rows: 10 };

export function trafficOf(db: Database, run: number): Traffic {
  const all = <Found>(sql: string) => db.prepare<Found>(sql).all(run);
  const journal = journalOf(db, run);
  const hosts = all<{ host: string; requests: number }>(
    'SELECT host, count(*) AS requests FROM requests WHERE run = ? GROUP BY 1 ORDER BY 2 DESC, 1',
  );
  const resumptionsOn = (host: string): number[] =>
    journal
      .filter((entry) => entry.type === 'resumed' || (entry.type === 'host-released' && entry.host === host))
      .slice(-MAX.resumptions)
      .map(({ at }) => at);
  return {
    journal,
    sittings: sittingsOf(db, run, journal),
    requests: hosts.reduce((sum, { requests }) => sum + requests, 0),
    hosts: hosts.length,
    timelines: hosts.slice(0, MAX.hosts).map((each) => timelineOf(db, run, each, resumptionsOn(each.host))),
    statuses: all('SELECT status, count(*) AS count FROM requests WHERE run = ? GROUP BY 1 ORDER BY 1 NULLS LAST'),
  };
}

function sittingsOf(db: Database, run: number, journal: readonly JournalEntry[]): Sitting[] {
  const sent = db.prepare<{ count: number; last: number | null }>(
    'SELECT count(*) AS count, max(at) AS last FROM requests WHERE run = ? AND at >= ? AND at < ?',
  );
  const starts = journal.flatMap((entry, place) =>
    entry.type === 'started' || entry.type === 'resumed' ? { ...entry, place } : [],
  );
  return starts.map(({ review, at: from, place }, index) => {
    const next = starts[index + 1];
    // These two are written while the run is at rest.
    const entries = journal
      .slice(place, next?.place)
      .filter((entry) => entry.type !== 'not-cleared' && !(entry.type === 'ended' && entry.state === 'abandoned'));
    const { count = 0, last } = sent.get(run, from, next?.at ?? Infinity) ?? {};
    const hasStopped = entries.some(({ type }) => type === 'paused' || type === 'ended');
    return { review, from, to: Math.max(entries.at(-1)?.at ?? from, last ?? from), hasStopped, requests: count };
  });
}

// A rule's evidence ends as `ruleText` writes it, after any redirect that led to it.
const GROUPS = `
  WITH caused AS (
    SELECT id, state, cause, evidence, status, url,
      iif(cause = 'disallowed', substr(evidence, max(instr(evidence, 'robots.txt line '), 1)), NULL) AS rule
    FROM pages WHERE run = ? AND (cause NOT NULL OR state IN ('failed', 'blank', 'skipped')) AND state NOT IN ('empty', 'unseen')
  ), ranked AS (SELECT *, row_number() OVER (PARTITION BY state, cause, rule ORDER BY id) AS place FROM caused)
  SELECT state, cause, rule, count(*) AS count,
    json_group_array(json_object('url', url, 'cause', cause, 'evidence', evidence, 'status', status))
      FILTER (WHERE place <= ${MAX.urls}) AS pages
  FROM ranked GROUP BY 1, 2, 3 ORDER BY rule IS NULL, 4 DESC, 2, 3`;

export function findingsOf(db: Database, run: number): Findings {
  const groups = db.prepare<Omit<PageGroup, 'pages'> & { pages: string }>(GROUPS).all(run);
  const cut = groups.splice(MAX.rules, groups.filter(({ rule }) => rule !== null).length - MAX.rules);
  return {
    groups: groups.map((group) => ({ ...group, pages: JSON.parse(group.pages) })),
    underOtherRules: cut.reduce((sum, { count }) => sum + count, 0),
    heldBack: recordsAfter(db, run, 'quarantined')
      .slice(0, MAX.rows)
      .map(({ url, data }) => ({ url, record: JSON.parse(data) })),
    unseen: db
      .prepare<Findings['unseen'][number]>(`
        SELECT url, count(*) AS records FROM records JOIN pages ON pages.id = page
        WHERE records.run = ? AND shelf >= ${SHELF.unseen} GROUP BY page ORDER BY 2 DESC, page LIMIT ${MAX.rows}`)
      .all(run),
    preferences: notedPreferences(db, run),
    sitemapProblems: sitemapProblems(db, run),
  };
}

/** Pages in one state, under their rules and causes. */
export interface Causes {
  readonly pages: number;
  readonly groups: readonly { readonly cause: string | null; readonly count: number; readonly urls: string[] }[];
}

/** Format 1 listed a redirect's target as skipped, though it was fetched. */
export const shownAs = ({ state, cause }: PageGroup): PageState => (cause === 'redirect' ? 'duplicate' : state);

export const countIn = (state: PageState, { groups, underOtherRules }: Findings): number =>
  groups.reduce(
    (sum, group) => (shownAs(group) === state ? sum + group.count : sum),
    state === 'skipped' ? underOtherRules : 0,
  );

/** A run at a glance. */
export async function activityOf(project: Project, run: number) {
  const db = await openRuns(project);
  const [traffic, findings] = await db.read(() => [trafficOf(db, run), findingsOf(db, run)] as const).finally(db.close);
  const causesOf = (state: PageState): Causes => ({
    pages: countIn(state, findings),
    groups: findings.groups
      .filter((group) => shownAs(group) === state)
      .map(({ rule, cause, count, pages }) => ({
        cause: rule ?? (cause && causeHeading(cause)),
        count,
        urls: pages.map(({ url }) => url),
      })),
  });
  return { timelines: traffic.timelines, failed: causesOf('failed'), skipped: causesOf('skipped') };
}
