// Questions about the pages of an unfinished run. Only the page store changes them.
import type { Row } from '../extract/graph.js';
import { type Cause, type Caused, causesOfKind } from '../model/causes.js';
import type { FileOutcome } from '../model/file.js';
import type { Link, PageCost, QueuedPage, Reading, Traits } from '../model/page.js';
import type { PageState } from '../model/run.js';
import { listFrom, type Unseen } from './records.js';
import type { Database } from './schema.js';
import { storedValue } from './texts.js';

/** The lanes that are not a shape of URL. */
export const LANE = {
  /** Starts, and the items of lists and sitemaps. */
  items: '',
  /** Pages that have been read, and are to be asked for once more. */
  recheck: 'recheck',
  /** Pages that wait until it is known whether their sitemap or list says that they have changed. */
  deferred: 'deferred',
} as const;

/** What is kept of a page's reading besides its rows and links. */
export interface PageNotes extends Partial<Pick<Reading, 'fill' | 'flags' | 'directives' | 'canonical'>> {
  /** Its Content-Usage header and licence links. */
  readonly preferences?: readonly string[];
  readonly files?: readonly FileOutcome[];
  readonly rendering?: Omit<PageCost, 'refused'> & {
    readonly fastWouldDo: boolean;
    /** The unapproved hosts that a wrong page went without. */
    readonly missedHosts: readonly string[];
    /** The requests that it went without, as a sentence. */
    readonly wentWithout?: string;
  };
}

/** A page's row. tables.ts says what each column is. */
export interface WorkingPage extends Omit<QueuedPage, 'state'>, Caused {
  readonly state: PageState | 'unseen';
  readonly finalKey: string | null;
  readonly turn: number | null;
  readonly rechecks: number;
  readonly earlierCause: Cause | null;
  readonly doubt: string | null;
  readonly isDiverted: boolean;
  readonly isReused: boolean;
  readonly downloadedAt: number | null;
  readonly madeAt: number | null;
  readonly modifiedAt: number | null;
  readonly copy: string | null;
  readonly digest: string | null;
  readonly notes: PageNotes;
  readonly traits: number | null;
  readonly name: number | null;
  readonly content: number | null;
  readonly signal: number | null;
  readonly ending: string | null;
  readonly records: readonly number[];
  readonly quarantined: readonly number[];
  readonly unseen: readonly Unseen[];
  readonly isFirstSeen: boolean;
  readonly isUncharted: boolean;
}

export type LinkKind = Link['kind'] | 'sitemap' | 'same';

export interface WorkingLink {
  readonly child: number;
  readonly key: string;
  readonly type: string;
  readonly url: string;
  readonly kind: LinkKind;
  readonly passes: Row;
  readonly unseenSince: number;
}

const flag = (column: string): string => `json(iif(${column}, 'true', 'false'))`;
const QUEUED_FIELDS = `'id', id, 'key', key, 'url', url, 'host', host, 'type', type, 'parent', parent, 'foundOn', found_on,
  'list', coalesce(list, id), 'depth', depth, 'inherited', json(inherited), 'tries', tries, 'isSuspect', ${flag('suspect')},
  'lane', lane, 'state', state, 'cause', cause, 'fetchedAt', fetched_at,
  'cookies', json(coalesce((SELECT cookies FROM pages AS finder WHERE finder.id = pages.parent), '[]'))`;
const ALL_FIELDS = `${QUEUED_FIELDS}, 'evidence', evidence, 'status', status, 'finalKey', final_key, 'turn', turn,
  'rechecks', rechecks, 'earlierCause', earlier_cause, 'doubt', doubt, 'isDiverted', ${flag('is_diverted')},
  'isReused', ${flag('is_reused')}, 'downloadedAt', downloaded_at, 'madeAt', made_at, 'modifiedAt', modified_at, 'copy', copy,
  'digest', digest, 'notes', json(coalesce(notes, '{}')), 'traits', traits, 'name', name, 'content', content,
  'signal', signal, 'ending', ending, 'records', json(coalesce(records, '[]')),
  'quarantined', json(coalesce(quarantined, '[]')), 'unseen', json(coalesce(unseen, '[]')),
  'isFirstSeen', ${flag('is_first_seen')}, 'isUncharted', ${flag('is_uncharted')}`;
const BATCH = 200;

type Values = readonly (string | number | null)[];

/** A row crosses from SQLite faster as one JSON text than as forty columns. */
function select<Page>(db: Database, fields: string, clause: string, values: Values): Page[] {
  const rows = db.prepare<{ page: string }>(`SELECT json_object(${fields}) AS page FROM pages ${clause}`);
  return rows.all(...values).map(({ page }) => JSON.parse(page));
}

const pagesWhere = (db: Database, clause: string, ...values: Values): WorkingPage[] =>
  select(db, ALL_FIELDS, `WHERE ${clause}`, values);

export const pageNumbered = (db: Database, id: number): WorkingPage => pagesWhere(db, 'id = ?', id)[0] as WorkingPage;

export const pageAt = (db: Database, run: number, key: string, type: string): WorkingPage | undefined =>
  pagesWhere(db, 'run = ? AND key = ? AND type = ?', run, key, type)[0];

const SELECTIONS = {
  all: '1',
  done: `state = 'done'`,
  deferred: `state = 'queued' AND lane = '${LANE.deferred}'`,
  redirected: `state = 'done' AND final_key NOT NULL`,
  canonical: `state = 'done' AND notes ->> 'canonical' NOT NULL`,
  signalled: `signal NOT NULL AND state != 'queued'`,
  /** All but those that were plainly read. */
  unusual: `(state != 'done' OR cause NOT NULL OR doubt NOT NULL)`,
};

/** A few of a run's pages, in the order found. */
export function pagesAfter(
  db: Database,
  run: number,
  after: number,
  which: keyof typeof SELECTIONS,
  limit = BATCH,
): WorkingPage[] {
  const clause = `NOT INDEXED WHERE run = ? AND id > ? AND ${SELECTIONS[which]} ORDER BY id LIMIT ?`;
  return select(db, ALL_FIELDS, clause, [run, after, limit]);
}

/** The same, one by one. Only a few are in memory at a time, so each may be changed as it comes. */
export function* eachPage(db: Database, run: number, which: keyof typeof SELECTIONS): Generator<WorkingPage> {
  for (
    let pages = pagesAfter(db, run, 0, which);
    pages.length > 0;
    pages = pagesAfter(db, run, pages.at(-1)?.id ?? 0, which)
  )
    yield* pages;
}

/** The pages that gave data, with those of each list together. */
export function* donePagesByList(db: Database, run: number): Generator<WorkingPage> {
  const longer = new Set(longerLists(db, run));
  for (const page of eachPage(db, run, 'done')) if (!longer.has(page.list)) yield page;
  for (const list of longer) yield* pagesOfList(db, list).filter(({ state }) => state === 'done');
}

/** The pages of the list whose first page is `list`, from first to last. */
export const pagesOfList = (db: Database, list: number): WorkingPage[] =>
  pagesWhere(
    db,
    `id IN (SELECT ?1 UNION ALL SELECT id FROM pages WHERE list = ?1) AND state != 'unseen' ORDER BY depth, id`,
    list,
  );

/** The first pages of the lists that have more than one. */
export const longerLists = (db: Database, run: number): number[] =>
  db
    .prepare<{ list: number }>(
      'SELECT DISTINCT list FROM pages INDEXED BY pages_listed WHERE list NOT NULL AND +run = ?',
    )
    .all(run)
    .map(({ list }) => list);

export const waitingIn = (
  db: Database,
  run: number,
  host: string,
  lane: string,
  after: number,
  limit: number,
): QueuedPage[] =>
  select(
    db,
    QUEUED_FIELDS,
    `INDEXED BY pages_waiting WHERE run = ? AND host = ? AND lane = ? AND id > ? AND (state = 'queued' OR lane = 'recheck') ORDER BY id LIMIT ?`,
    [run, host, lane, after, limit],
  );

/** The lanes in which pages wait, the longest first. */
export const waitingLanes = (db: Database, run: number) =>
  db
    .prepare<{ host: string; lane: string; pages: number }>(`
      SELECT host, lane, count(*) AS pages FROM pages INDEXED BY pages_waiting
      WHERE run = ? AND (state = 'queued' OR lane = 'recheck') GROUP BY host, lane ORDER BY 3 DESC, min(id)`)
    .all(run);

export const queuedPages = (db: Database, run: number, limit: number): QueuedPage[] =>
  select(db, QUEUED_FIELDS, `WHERE run = ? AND state = 'queued' ORDER BY id LIMIT ?`, [run, limit]);

/** In the order in which they ended. */
export const endedPages = (db: Database, run: number, limit: number): WorkingPage[] =>
  pagesWhere(db, `run = ? AND turn NOT NULL AND cause IS NOT 'out-of-scope' ORDER BY turn LIMIT ?`, run, limit);

/** A host's latest right pages: of one type, if that is given. */
export const rightPages = (
  db: Database,
  run: number,
  host: string,
  type: string | null,
  limit: number,
): WorkingPage[] =>
  pagesWhere(
    db,
    `run = ? AND host = ? AND state = 'done' AND cause IS NULL AND NOT suspect AND ? IN (type, '') ORDER BY turn DESC LIMIT ?`,
    run,
    host,
    type ?? '',
    limit,
  );

export const quotedCauses = (...kinds: Parameters<typeof causesOfKind>[0][]): string =>
  kinds.flatMap((kind) => causesOfKind(kind).map((cause) => `'${cause}'`)).join();

/** A few of a host's waiting pages, and then of those that failed for a transient cause. */
export const pagesToProbe = (db: Database, run: number, host: string): QueuedPage[] =>
  select(
    db,
    QUEUED_FIELDS,
    `WHERE run = ? AND host = ? AND (state = 'queued' OR state = 'failed' AND cause IN (${quotedCauses('transient')}))
    ORDER BY state = 'failed', tries, id LIMIT 20`,
    [run, host],
  );

/** Each set of pages, of one type on one host, that gave the same content. */
export function* sameContentGroups(db: Database, run: number): Generator<WorkingPage[]> {
  const groups = db.prepare<{ ids: string }>(`
    SELECT json_group_array(id) AS ids FROM pages WHERE run = ? AND state = 'done' AND content NOT NULL
    GROUP BY host, type, content HAVING count(*) > 1`);
  for (const { ids } of groups.all(run)) yield listFrom(ids).map((id) => pageNumbered(db, id));
}

/** The wordings that several pages with no records have. */
export const sharedWordings = (db: Database, run: number): Set<number> =>
  new Set(
    db
      .prepare<{ wording: number }>(`
        SELECT text ->> 'wording' AS wording FROM pages JOIN page_details ON page_details.id = traits
        WHERE run = ? AND state = 'done' AND content IS NULL GROUP BY wording HAVING count(*) > 1`)
      .all(run)
      .map(({ wording }) => wording),
  );

export const hasOtherContent = (db: Database, run: number, { host, type, content }: WorkingPage): boolean =>
  db
    .prepare('SELECT 1 FROM pages WHERE run = ? AND host = ? AND type = ? AND content != ?')
    .get(run, host, type, content) !== undefined;

/** The pages of a list that gave these rows and items. */
export const sameInList = (db: Database, list: number, digest: string) =>
  db
    .prepare<{ id: number; url: string; depth: number }>(`
      SELECT id, url, depth FROM pages WHERE id = ?1 AND digest = ?2 AND state = 'done' UNION ALL
      SELECT id, url, depth FROM pages WHERE list = ?1 AND digest = ?2 AND state = 'done' LIMIT 20`)
    .all(list, digest);

/** The type under which the run first found this page's address, if that is another. */
export const otherTypeOf = (
  db: Database,
  run: number,
  { id, key }: Pick<QueuedPage, 'id' | 'key'>,
): string | undefined =>
  db.prepare<{ type: string }>('SELECT type FROM pages WHERE run = ? AND key = ? AND id < ?').get(run, key, id)?.type;

/** Whether it was first found as one of a whole site's links. */
export const isSiteLink = (db: Database, { id }: Pick<QueuedPage, 'id'>): boolean =>
  db
    .prepare(
      `SELECT 1 FROM pages JOIN links ON (links.run, links.parent, child) = (pages.run, pages.parent, id) WHERE id = ? AND kind = 'site'`,
    )
    .get(id) !== undefined;

/** With 0 for `parent`, the starts and what their sitemaps list. */
export const linksFrom = (db: Database, run: number, parent: number): WorkingLink[] =>
  db
    .prepare<Omit<WorkingLink, 'passes'> & { passes: string }>(`
      SELECT child, key, type, url, kind, passes, unseen_since AS unseenSince FROM links JOIN pages ON pages.id = child
      WHERE links.run = ? AND links.parent = ? ORDER BY child`)
    .all(run, parent)
    .map((link) => ({ ...link, passes: JSON.parse(link.passes) }));

/** The kinds of link, each with its row, by which a page is a start or in a start's sitemap. */
export const startLinksTo = (db: Database, run: number, child: number) =>
  db
    .prepare<{ kind: LinkKind; passes: string; unseenSince: number }>(
      'SELECT kind, passes, unseen_since AS unseenSince FROM links WHERE run = ? AND parent = 0 AND child = ?',
    )
    .all(run, child);

/** Pages that gave way to another on its way to the same address, with where that one has ended. */
export const aliasesOf = (db: Database, run: number) =>
  db
    .prepare<{ id: number; target: string; url: string; state: PageState; finalKey: string | null }>(`
      SELECT alias.id, alias.evidence AS target, page.url, page.state, page.final_key AS finalKey
      FROM links CROSS JOIN pages AS alias ON alias.id = links.parent CROSS JOIN pages AS page ON page.id = child
      WHERE links.run = ? AND kind = 'same' AND alias.cause = 'redirect' AND alias.state = 'duplicate'`)
    .all(run);

/** The hosts on which any page was read, or on which one is still to be. */
export const hostsOf = (db: Database, run: number): string[] =>
  db
    .prepare<{ host: string }>(`SELECT DISTINCT host FROM pages WHERE run = ? AND state NOT IN ('skipped', 'unseen')`)
    .all(run)
    .map(({ host }) => host);

export const traitsAt = (db: Database, { traits }: { readonly traits: number | null }): Traits | undefined =>
  storedValue(db, 'page_details', traits);

/** A page's rows without what they inherit, where those are stored apart from its records. */
export function ownRowsOf(db: Database, id: number): Row[] | null {
  const own = db.prepare<{ own: string | null }>('SELECT own FROM pages WHERE id = ?').get(id)?.own;
  return own ? JSON.parse(own) : null;
}

/** How far apart the first and the last fetch of a page that is in a list, or leads to others, lie. */
export const listSpanMs = (db: Database, run: number): number =>
  db
    .prepare<{ ms: number | null }>(`
      SELECT max(fetched_at) - min(fetched_at) AS ms FROM pages
      WHERE run = ?1 AND (list NOT NULL OR EXISTS (SELECT 1 FROM links WHERE links.run = ?1 AND links.parent = pages.id))`)
    .get(run)?.ms ?? 0;

/** How many pages each sitemap file, or page, was the first to lead to. */
export const countsByFinder = (db: Database, run: number): Map<string, number> =>
  new Map(
    db
      .prepare<{ url: string; pages: number }>(
        'SELECT found_on AS url, count(*) AS pages FROM pages WHERE run = ? AND found_on NOT NULL GROUP BY 1',
      )
      .all(run)
      .map(({ url, pages }) => [url, pages]),
  );
