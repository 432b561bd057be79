import { LRUCache } from 'lru-cache';
import type { Row } from '../extract/graph.js';
import { hostOf } from '../gate/host-budget.js';
import type { Cause } from '../model/causes.js';
import { identityIn, type KeyOf } from '../model/identity.js';
import type { Link, QueuedPage } from '../model/page.js';
import type { PageState } from '../model/run.js';
import { isExcluded, isInScope } from '../project/scope.js';
import type { Project } from '../project/types.js';
import { MAX_URL_LENGTH } from '../sitemap/text.js';
import type { Database } from './schema.js';
import { pageCounts, recordCount } from './totals.js';

/** A way to a page. */
export interface Lead extends Omit<Link, 'kind'> {
  readonly kind: Link['kind'] | 'sitemap';
  readonly foundOn?: string | undefined;
  /** For a numbered page: the first of its list, and its place. */
  readonly place?: { readonly list: number; readonly depth: number } | undefined;
  /** Where the URL is known not to be wanted. */
  readonly skipped?: readonly [Cause, string | null] | undefined;
}

export type Parent = Pick<QueuedPage, 'id' | 'inherited' | 'list' | 'depth'>;

export interface KnownPage {
  readonly id: number;
  readonly url: string;
  readonly state: PageState;
  readonly cause: Cause | null;
}

type PageRow = Omit<QueuedPage, 'inherited' | 'cookies' | 'isSuspect'> & {
  readonly inherited: string;
  readonly cookies: string | null;
  readonly suspect: number;
};

const PAGES = `
  SELECT id, key, url, host, type, found_on AS foundOn, coalesce(list, id) AS list, depth, inherited, tries, suspect,
    (SELECT cookies FROM pages AS finder WHERE finder.id = pages.parent) AS cookies
  FROM pages WHERE run = ?`;

/** Another spelling of a URL may be free of these. */
const OF_THE_SPELLING: readonly (Cause | null)[] = ['disallowed', 'out-of-scope', 'excluded', 'too-long'];

/** Reads pages by a condition on their columns. */
export function pagesWhere(db: Database, run: number, clause: string, ...values: (string | number)[]): QueuedPage[] {
  return db
    .prepare<PageRow>(`${PAGES} AND ${clause}`)
    .all(run, ...values)
    .map(({ inherited, cookies, suspect, ...page }) => ({
      ...page,
      inherited: JSON.parse(inherited),
      cookies: JSON.parse(cookies ?? '[]'),
      isSuspect: suspect > 0,
    }));
}

export function unwantedCause(scope: Project['scope'], url: URL): Cause | null {
  if (url.href.length > MAX_URL_LENGTH) return 'too-long';
  if (!isInScope(scope, url)) return 'out-of-scope';
  return isExcluded(scope, url) ? 'excluded' : null;
}

/** One run's pages, and the links between them. */
export class PageQueue {
  readonly db: Database;
  readonly run: number;
  readonly keyOf: KeyOf;
  /** Kept in step with the database, for progress and for the page limit. */
  pages!: Record<PageState, number>;
  records = 0;
  turn: number;
  /** Hosts that have gained queued pages, and of those, the ones whose earlier pages are queued again. */
  readonly stirred = new Set<string>();
  readonly rewound = new Set<string>();
  readonly #scope: Project['scope'];
  readonly #skipped = new Set<string>();
  /** Every page of a site has the same menu. */
  readonly #recent = new LRUCache<string, number>({ max: 5000 });

  constructor(db: Database, run: number, scope: Project['scope']) {
    this.db = db;
    this.run = run;
    this.keyOf = identityIn(scope);
    this.#scope = scope;
    this.turn =
      db.prepare<{ turn: number | null }>('SELECT max(turn) AS turn FROM pages WHERE run = ?').get(run)?.turn ?? 0;
    this.recount();
  }

  /** Call it after any change that was not made here. */
  recount(): void {
    this.pages = pageCounts(this.db, this.run);
    this.records = recordCount(this.db, this.run, 'good');
    const hosts = this.db.prepare<{ host: string }>(
      `SELECT DISTINCT host FROM pages WHERE run = ? AND state = 'queued'`,
    );
    for (const { host } of hosts.all(this.run)) this.rewind(host);
  }

  rewind(host: string): void {
    this.stirred.add(host);
    this.rewound.add(host);
  }

  /** Leaves pages out at their owner's word, now and whenever they are found. One that is not found yet has no type. */
  skip(urls: readonly string[]): void {
    const { db, run } = this;
    for (const url of urls) {
      const key = this.keyOf(url);
      db.prepare(
        `UPDATE pages SET state = 'skipped', cause = 'owner-skipped' WHERE run = ? AND key = ? AND state = 'queued'`,
      ).run(run, key);
      if (db.prepare('SELECT 1 FROM pages WHERE run = ? AND key = ?').get(run, key)) continue;
      this.#pageFor({ url, type: '', kind: 'item', passes: {}, skipped: ['owner-skipped', null] }, null);
    }
    const skipped = db.prepare<{ key: string }>(`SELECT key FROM pages WHERE run = ? AND cause = 'owner-skipped'`);
    for (const { key } of skipped.all(run)) this.#skipped.add(key);
    this.recount();
  }

  /** Queues the pages that were skipped under a narrower scope. */
  reconsider(): void {
    const { db, run } = this;
    const skipped = db.prepare<{ id: number; url: string; target: string | null }>(`
      SELECT id, url, evidence AS target FROM pages NOT INDEXED
      WHERE run = ? AND id > ? AND cause IN ('out-of-scope', 'excluded') AND state = 'skipped' ORDER BY id LIMIT 5000`);
    const requeue = db.prepare(`UPDATE pages SET state = 'queued', cause = NULL, evidence = NULL WHERE id = ?`);
    for (let pages = skipped.all(run, 0); pages.length > 0; pages = skipped.all(run, pages.at(-1)?.id ?? 0))
      for (const { id, url, target } of pages) if (this.wants(target ?? url)) requeue.run(id);
  }

  /** The page with this key, or else the one that redirected to it. */
  find(key: string, type: string, otherThan = 0): KnownPage | undefined {
    return this.db
      .prepare<KnownPage>(`
        SELECT id, url, state, cause FROM pages WHERE run = ?1 AND key = ?2 AND type = ?3 UNION ALL
        SELECT id, url, state, cause FROM pages INDEXED BY pages_redirected WHERE run = ?1 AND final_key = ?2 AND type = ?3 AND id != ?4 LIMIT 1`)
      .get(this.run, key, type, otherThan);
  }

  wants(url: string): boolean {
    return unwantedCause(this.#scope, new URL(url)) === null && !this.#skipped.has(this.keyOf(url));
  }

  /** Whether it was first found as one of a whole site's links. */
  isSiteLink({ id }: QueuedPage): boolean {
    const sql = `SELECT 1 FROM pages JOIN links ON (links.run, links.parent, child) = (pages.run, pages.parent, id) WHERE id = ? AND kind = 'site'`;
    return this.db.prepare(sql).get(id) !== undefined;
  }

  queuedOn(host: string, after: number, limit: number): QueuedPage[] {
    return pagesWhere(
      this.db,
      this.run,
      `state = 'queued' AND host = ? AND id > ? ORDER BY id LIMIT ?`,
      host,
      after,
      limit,
    );
  }

  /** Queues the page if it is new, and notes the link either way. Gives the page's number. */
  add(lead: Lead, parent: Parent | null): number {
    const name = `${lead.type} ${lead.url}`;
    const id = this.#recent.get(name) ?? this.#pageFor(lead, parent);
    this.#recent.set(name, id);
    if (id !== parent?.id) this.link(parent?.id ?? 0, id, lead.passes, lead.kind);
    return id;
  }

  link(parent: number, child: number, passes: Row, kind: Lead['kind'] | 'same'): void {
    this.db
      .prepare('INSERT OR IGNORE INTO links (run, parent, child, passes, kind) VALUES (?, ?, ?, ?, ?)')
      .run(this.run, parent, child, JSON.stringify(passes), kind);
  }

  #pageFor({ url: href, type, kind, passes, foundOn, place, skipped }: Lead, parent: Parent | null): number {
    const { db, run } = this;
    const url = new URL(href);
    const unwanted = unwantedCause(this.#scope, url);
    const written = unwanted === 'too-long' ? `${href.slice(0, 200)}…` : href;
    const key = this.keyOf(written);
    const why = this.#skipped.has(key) ? 'owner-skipped' : unwanted;
    const [cause, evidence] = skipped ?? [why, why === 'too-long' ? String(MAX_URL_LENGTH) : null];
    const known = this.find(key, type);
    if (known) {
      if (cause === null) this.#respell(known, url);
      return known.id;
    }
    if (why === 'owner-skipped')
      this.pages.skipped -= Number(
        db.prepare(`DELETE FROM pages WHERE run = ? AND key = ? AND type = ''`).run(run, key).changes,
      );
    const state = cause === null ? 'queued' : 'skipped';
    const { list, depth } =
      place ?? (parent && kind === 'next' ? { list: parent.list, depth: parent.depth + 1 } : { list: null, depth: 0 });
    const inherited = JSON.stringify(kind === 'site' ? {} : { ...parent?.inherited, ...passes });
    const { lastInsertRowid } = db
      .prepare(`INSERT INTO pages (run, key, type, url, host, parent, found_on, inherited, list, depth, state, cause, evidence)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`)
      .run(
        run,
        key,
        type,
        written,
        hostOf(url),
        parent?.id ?? null,
        foundOn ?? null,
        inherited,
        list,
        depth,
        state,
        cause,
        evidence,
      );
    this.pages[state]++;
    if (state === 'queued') this.stirred.add(hostOf(url));
    return Number(lastInsertRowid);
  }

  /** A site that disallows `?utm_source=` has not disallowed the page. */
  #respell({ id, url: first, state, cause }: KnownPage, url: URL): void {
    if (first === url.href) return;
    if (state === 'queued') {
      this.db
        .prepare('UPDATE pages SET spare_url = ?1 WHERE id = ?2 AND coalesce(length(spare_url) > length(?1), 1)')
        .run(url.href, id);
    } else if (state === 'skipped' && OF_THE_SPELLING.includes(cause)) {
      this.db
        .prepare(`UPDATE pages SET url = ?, state = 'queued', cause = NULL, evidence = NULL WHERE id = ?`)
        .run(url.href, id);
      this.pages.skipped--;
      this.pages.queued++;
      this.rewind(hostOf(url));
    }
  }
}
