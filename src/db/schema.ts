import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../project/types.js';
import { type Database, openDatabase } from '../store/sqlite-database.js';

export type { Database };

// Times are milliseconds since 1970. The columns marked JSON hold the types in model/.
const PAGES = `
CREATE TABLE pages (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL,
  key TEXT NOT NULL,
  type TEXT NOT NULL,
  url TEXT NOT NULL,
  host TEXT NOT NULL,
  final_key TEXT, -- where it redirected to
  spare_url TEXT, -- another spelling of it, in case robots.txt disallows the first
  parent INTEGER, -- the page that first led here
  found_on TEXT, -- that page's URL, or the sitemap's
  inherited TEXT NOT NULL, -- JSON: what came along that first link
  list INTEGER, -- the first page of its list, if that is another
  depth INTEGER NOT NULL, -- how many pagination links led here
  state TEXT NOT NULL, -- or 'unseen', for a page that only an earlier run knew
  cause TEXT,
  evidence TEXT,
  status INTEGER,
  turn INTEGER, -- the order in which pages ended
  suspect INTEGER NOT NULL DEFAULT 0, -- fetched again if a pause comes soon after: see suspects.ts
  tries INTEGER NOT NULL DEFAULT 0,
  carried INTEGER NOT NULL DEFAULT 0, -- it has an earlier run's links and records: see unseen.ts
  fetched_at INTEGER,
  latency_ms INTEGER,
  copy TEXT, -- the digest of what was read
  digest TEXT, -- and of what that gave
  notes TEXT, -- JSON: fill, flags, directives, preferences, selectors with no match, and what rendering took
  own TEXT, -- JSON, until the run is finished: its rows without what they inherit
  cookies TEXT, -- JSON, until then too
  UNIQUE (run, key, type)
) STRICT;
CREATE INDEX pages_by_host ON pages (run, host, turn);
CREATE INDEX pages_queued ON pages (run, host, id) WHERE state = 'queued';
CREATE INDEX pages_suspect ON pages (run, host) WHERE suspect;
CREATE INDEX pages_redirected ON pages (run, final_key) WHERE final_key NOT NULL;
CREATE INDEX pages_listed ON pages (list, digest) WHERE list NOT NULL;

CREATE TABLE links (
  run INTEGER NOT NULL,
  parent INTEGER NOT NULL, -- 0 for a start
  child INTEGER NOT NULL,
  passes TEXT NOT NULL, -- JSON
  kind TEXT NOT NULL, -- item, next, site, sitemap, or same where the parent is the child under another address
  carried INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (run, parent, child, passes)
) STRICT, WITHOUT ROWID;

CREATE TABLE journal (run INTEGER NOT NULL, at INTEGER NOT NULL, event TEXT NOT NULL /* JSON */) STRICT;
CREATE INDEX journal_by_run ON journal (run);

-- Hosts that said no, and that no run asks until the owner accepts a review.
CREATE TABLE objections (host TEXT PRIMARY KEY, objection TEXT NOT NULL /* JSON */) STRICT;
-- The troubles that the webhook has been told of, while they last.
CREATE TABLE told (news TEXT PRIMARY KEY) STRICT;
-- The pages that were fetched before a review said to proceed.
CREATE TABLE tried (key TEXT PRIMARY KEY) STRICT;
`;

const SCHEMA = `
CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  ended_at INTEGER,
  reasons TEXT NOT NULL DEFAULT '[]', -- JSON
  review_id INTEGER NOT NULL,
  fingerprint TEXT NOT NULL, -- of what a pilot vouches for
  columns TEXT NOT NULL, -- JSON
  required TEXT NOT NULL, -- JSON: each page type's required fields
  pruned_at INTEGER, -- from then on its records, pages and requests may be gone
  totals TEXT, -- JSON, once the run has stopped
  replay_of INTEGER, -- the run that fetched its pages
  selectors TEXT, -- a digest of what its pages were read with
  keyed_by TEXT, -- the settings that its pages' keys were made with
  one_parent INTEGER NOT NULL DEFAULT 0 -- made by format 1, where a page inherited from its first parent alone
) STRICT;

CREATE TABLE sitemaps (
  run INTEGER NOT NULL,
  source TEXT NOT NULL, -- JSON
  done INTEGER NOT NULL DEFAULT 0,
  problems TEXT, -- JSON: sentences
  PRIMARY KEY (run, source)
) STRICT;

CREATE TABLE records (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL,
  page INTEGER NOT NULL,
  shelf INTEGER NOT NULL, -- see SHELF
  data TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX records_by_run ON records (run, shelf, page);

CREATE TABLE requests (
  run INTEGER NOT NULL,
  at INTEGER NOT NULL,
  host TEXT NOT NULL,
  kind TEXT NOT NULL, -- page or robots
  status INTEGER, -- null where there was no answer
  latency_ms INTEGER NOT NULL,
  interval_ms INTEGER NOT NULL -- the gap that the budget demanded
) STRICT;
CREATE INDEX requests_by_run ON requests (run, at);
${PAGES}`;

/**
 * Only `good` records are the run's data. `unseen` ones are an earlier run's, whose pages this one did not get to see.
 * A `halfSeen` one is of a page that was read, with what a parent that was not read had passed on before.
 */
export const SHELF = { good: 0, quarantined: 1, unseen: 2, halfSeen: 3 } as const;

/** Format 1 kept a sentence for each page, and one link to it. This is the only place where such a sentence is matched. */
const FROM_1 = `
ALTER TABLE runs ADD replay_of INTEGER;
ALTER TABLE runs ADD selectors TEXT;
ALTER TABLE runs ADD keyed_by TEXT;
ALTER TABLE runs ADD one_parent INTEGER NOT NULL DEFAULT 0;
UPDATE runs SET one_parent = 1;
ALTER TABLE records RENAME quarantined TO shelf;
DROP INDEX pages_queued;
DROP INDEX pages_suspect;
ALTER TABLE pages RENAME TO old;
${PAGES}
INSERT INTO pages (id, run, key, type, url, host, parent, found_on, inherited, depth, state, status, turn, suspect, notes, evidence, cause)
  SELECT id, run, url, type, url, host, (SELECT id FROM old AS finder WHERE finder.run = old.run AND finder.url = old.found_on),
    found_on, inherited, depth, state, status, turn, suspect > 0, notes,
    CASE WHEN detail LIKE 'read as %' THEN substr(detail, 9) WHEN state = 'duplicate' THEN 'another' WHEN state != 'blank' THEN detail END,
    CASE
      WHEN state = 'duplicate' OR detail LIKE 'read as %' THEN 'redirect'
      WHEN detail IS NULL OR state = 'queued' THEN NULL
      WHEN detail = 'outside the scope' THEN 'out-of-scope'
      WHEN detail = 'skipped by the owner' THEN 'owner-skipped'
      WHEN state = 'skipped' THEN 'disallowed'
      WHEN state = 'blank' THEN 'no-data'
      WHEN state = 'done' THEN iif(detail LIKE 'It links to more%', 'no-items', NULL)
      WHEN status IN (404, 410) THEN 'gone'
      WHEN status >= 500 THEN 'server-error'
      ELSE 'error' END
  FROM old;
DROP TABLE old;
INSERT INTO links (run, parent, child, passes, kind)
  SELECT run, coalesce(parent, 0), id, inherited, iif(depth, 'next', iif(parent IS NULL AND found_on NOT NULL, 'sitemap', 'item')) FROM pages;
INSERT OR IGNORE INTO links (run, parent, child, passes, kind)
  SELECT alias.run, alias.id, page.id, '{}', 'same' FROM pages AS alias JOIN pages AS page ON page.run = alias.run AND page.key = alias.evidence
  WHERE alias.cause = 'redirect';
INSERT INTO journal SELECT * FROM (
  SELECT id, started_at AS at, json_object('type', 'started', 'review', review_id) FROM runs
  UNION ALL SELECT run, at, json_object('type', 'paused', 'pause', json(pause)) FROM pauses
) ORDER BY at;
DROP TABLE pauses;
`;

const runsFile = ({ dataFolder }: Project): string => join(dataFolder, 'runs.sqlite');

/** A project's pilots and runs. The functions of this folder that take it are called inside its `read` or `write`. */
export function openRuns(project: Project): Promise<Database> {
  const format = { applicationId: 0x4d46_524e, version: 2, schema: SCHEMA, migrations: { 1: FROM_1 }, durable: false };
  return openDatabase(runsFile(project), format);
}

/** One look at a project's runs. It makes no file: where there is none yet, the answer is `none`. */
export async function readRuns<Result>(
  project: Project,
  none: Result,
  work: (db: Database) => Result,
): Promise<Result> {
  if (!existsSync(runsFile(project))) return none;
  const db = await openRuns(project);
  return db.read(() => work(db)).finally(db.close);
}
