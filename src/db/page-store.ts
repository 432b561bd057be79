// The one owner of an unfinished run's pages: every change of state, the counters that follow them, and the links.
import { LRUCache } from 'lru-cache';
import type { Row } from '../extract/graph.js';
import { hostOf } from '../gate/host-budget.js';
import type { Cause } from '../model/causes.js';
import { identityIn, type KeyOf } from '../model/identity.js';
import type { Link, QueuedPage, Visit } from '../model/page.js';
import type { PageState } from '../model/run.js';
import { freshnessOf } from '../model/traits.js';
import { unwantedCause } from '../model/wanted.js';
import type { Project } from '../project/types.js';
import { MAX_URL_LENGTH } from '../sitemap/text.js';
import type { EarlierPage } from './earlier.js';
import { listFrom, listText, storeRecords } from './records.js';
import type { Database } from './schema.js';
import { addSitemap } from './sitemaps.js';
import { storeOnce } from './texts.js';
import { pageCounts, recordCounts } from './totals.js';
import { LANE, type LinkKind, type PageNotes, waitingLanes } from './working-pages.js';

/** A way to a page. */
export interface Lead extends Omit<Link, 'kind'> {
  readonly kind: Exclude<LinkKind, 'same'>;
  readonly foundOn?: string | undefined;
  /** For a numbered page: the first of its list, and its place. */
  readonly place?: { readonly list: number; readonly depth: number } | undefined;
  /** Where the URL is known not to be wanted. */
  readonly skipped?: readonly [Cause, string | null] | undefined;
}

export type Parent = Pick<QueuedPage, 'id' | 'inherited' | 'list' | 'depth'>;

export interface KnownPage extends Pick<QueuedPage, 'id' | 'url' | 'state' | 'cause' | 'list' | 'depth'> {
  /** It has only been found on its way to this address, or has ended there by a temporary redirect. */
  readonly isPassingBy: number;
  /** It was asked for at another address. */
  readonly isRedirected: number;
}

export interface PageResult extends Visit {
  /** With what they inherit, and after any hook. */
  readonly records: readonly Row[];
  readonly notes: PageNotes | null;
  readonly leads: readonly Lead[];
  readonly isSuspect: boolean;
  readonly earlierCause: Cause | null;
  readonly doubt: string | null;
  /** The page that this one is, under another address. */
  readonly sameAs?: number | undefined;
}

/**
 * Why pages go back in the queue.
 * - `wrong`: their rows are quarantined, and a try is counted.
 * - `outdated`: their rows are dropped.
 * - `wanted`: they had been skipped or deferred. Only for these may a kept copy stand in.
 */
export type RequeueReason = 'wrong' | 'outdated' | 'wanted';

/** Another spelling of a URL may be free of these. */
const OF_THE_SPELLING: readonly (Cause | null)[] = ['disallowed', 'out-of-scope', 'excluded', 'too-long'];

type Columns = Readonly<Record<string, string | number | null>>;

export class PageStore {
  readonly db: Database;
  readonly run: number;
  readonly keyOf: KeyOf;
  /** Chooses a new page's lane. */
  laneOf: (lead: Lead) => string = () => LANE.items;
  #counts!: Record<PageState, number>;
  #records = 0;
  #turn: number;
  readonly #scope: Project['scope'];
  readonly #skipped = new Set<string>();
  readonly #listeners: ((host: string, lane: string, isAgain: boolean) => void)[] = [];
  /** Every page of a site has the same menu. */
  readonly #recent = new LRUCache<string, number>({ max: 5000 });

  constructor(db: Database, run: number, scope: Project['scope']) {
    this.db = db;
    this.run = run;
    this.keyOf = identityIn(scope);
    this.#scope = scope;
    this.#turn =
      db.prepare<{ turn: number | null }>('SELECT max(turn) AS turn FROM pages WHERE run = ?').get(run)?.turn ?? 0;
    this.#recount();
  }

  get counts(): Readonly<Record<PageState, number>> {
    return this.#counts;
  }

  get records(): number {
    return this.#records;
  }

  /** How many times a page has ended. */
  get turn(): number {
    return this.#turn;
  }

  /** Tells of each lane that has pages waiting, now and whenever it gains one. `isAgain` is for a page that is not new. */
  onWaiting(listener: (host: string, lane: string, isAgain: boolean) => void): void {
    this.#listeners.push(listener);
    for (const { host, lane } of waitingLanes(this.db, this.run)) listener(host, lane, true);
  }

  wants(url: string): boolean {
    return unwantedCause(this.#scope, new URL(url)) === null && !this.#skipped.has(this.keyOf(url));
  }

  /** The page with this key, or else one that redirects to it. */
  find(key: string, type: string, otherThan = 0): KnownPage | undefined {
    const columns = 'id, url, state, cause, coalesce(list, id) AS list, depth';
    return this.db
      .prepare<KnownPage>(`
        SELECT ${columns}, 0 AS isPassingBy, 0 AS isRedirected FROM pages WHERE run = ?1 AND key = ?2 AND type = ?3 UNION ALL
        SELECT ${columns}, state = 'queued' OR is_diverted, 1 FROM pages INDEXED BY pages_redirected
        WHERE run = ?1 AND final_key = ?2 AND type = ?3 AND id != ?4 LIMIT 1`)
      .get(this.run, key, type, otherThan);
  }

  /** Queues the page if it is new, and notes the link either way. Gives the page's number. */
  add(lead: Lead, parent: Parent | null): number {
    const name = `${lead.type} ${lead.url}`;
    const id = this.#recent.get(name) ?? this.#pageFor(lead, parent);
    this.#recent.set(name, id);
    if (id !== parent?.id) this.link(parent?.id ?? 0, id, lead);
    return id;
  }

  link(
    parent: number,
    child: number,
    { passes, kind, signal }: Pick<Link, 'passes' | 'signal'> & { readonly kind: LinkKind },
    unseenSince = 0,
  ): void {
    this.db
      .prepare('INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?, ?, ?, ?)')
      .run(this.run, parent, child, JSON.stringify(passes), kind, unseenSince, signal ?? null);
  }

  /** Writes a page's outcome, records and links, in place of any that it had. Call it in one transaction. */
  commit(page: QueuedPage, result: PageResult): void {
    const { db, run } = this;
    const { outcome, copy, records, notes, leads, sameAs } = result;
    const { state, cause, evidence, status, reading } = outcome;
    if (state === 'queued' || (cause === 'disallowed' && this.#takeSpareUrl(page))) return;
    const head = copy?.head;
    const isRead = state === 'done' || state === 'empty';
    const finalKey = isRead && head && head.url !== page.url ? this.keyOf(head.url) : page.key;
    const fetchedAt = head?.fetchedAt ?? (state === 'skipped' ? null : Date.now());
    const ids = state === 'duplicate' ? [] : storeRecords(db, records, state === 'done' ? fetchedAt : null);
    const sitemaps = isRead ? (reading?.sitemaps ?? []) : [];
    const freshness = head && freshnessOf(head);
    const isRecheck = page.lane === LANE.recheck;
    if (page.isSuspect || page.tries > 0 || isRecheck) this.#dropLinks(page.id);
    if (state !== 'done') this.#quarantine(page.id, ids);
    this.#move(page.id, state, state === 'done' ? ids : [], {
      cause,
      evidence,
      status,
      turn: ++this.#turn,
      suspect: Number(result.isSuspect),
      lane: LANE.items,
      earlier_cause: result.earlierCause,
      doubt: result.doubt,
      is_diverted: Number(outcome.isDiverted ?? false),
      final_key: finalKey === page.key ? null : finalKey,
      fetched_at: fetchedAt,
      downloaded_at: head?.downloadedAt ?? fetchedAt,
      made_at: freshness?.madeAt ?? null,
      modified_at: freshness?.modifiedAt ?? null,
      latency_ms: isRead && head ? Math.round(head.latencyMs) : null,
      copy: copy?.digest ?? null,
      digest: reading?.digest ?? null,
      traits: reading ? storeOnce(db, 'page_details', JSON.stringify(reading.traits)) : null,
      name: reading?.traits.name ?? null,
      content: reading?.content ?? null,
      notes: notes && JSON.stringify(notes),
      own: state === 'done' && reading && reading.rows !== records ? JSON.stringify(reading.rows) : null,
      cookies: head?.cookies.length && leads.length + sitemaps.length > 0 ? JSON.stringify(head.cookies) : null,
    });
    if (isRecheck) this.#count(page.id, 'rechecks');
    if (sameAs !== undefined) this.link(page.id, sameAs, { passes: {}, kind: 'same' });
    for (const lead of leads) this.add({ ...lead, foundOn: head?.url }, page);
    for (const link of sitemaps) addSitemap(db, run, link, page.id);
  }

  /** Gives a page that was not asked for all that it had in the last accepted run. */
  reuse(id: number, was: EarlierPage): void {
    this.#move(id, 'done', was.records, {
      status: was.status,
      lane: LANE.items,
      is_reused: 1,
      is_diverted: Number(was.isDiverted),
      final_key: was.finalKey,
      fetched_at: was.fetchedAt,
      downloaded_at: was.downloadedAt,
      made_at: was.madeAt,
      modified_at: was.modifiedAt,
      copy: was.copy,
      digest: was.digest,
      traits: was.traits,
      name: was.name,
      content: was.content,
      notes: JSON.stringify({ ...was.notes, files: was.notes.files?.map(({ isChanged: _, ...file }) => file) }),
    });
  }

  /** Has a page that was read asked for once more. It stays as it is meanwhile. */
  recheck({ id, host }: Pick<QueuedPage, 'id' | 'host'>): void {
    this.#set(id, { lane: LANE.recheck });
    this.#announce(host, LANE.recheck, true);
  }

  /** Ends a recheck with the first answer standing. */
  keepFirstAnswer(id: number, doubt: string | null): void {
    this.#set(id, { lane: LANE.items });
    this.#count(id, 'rechecks');
    if (doubt) this.doubt(id, doubt);
  }

  /** Notes why a page may not show all that there is. */
  doubt(id: number, doubt: string): void {
    this.#set(id, { doubt });
  }

  /** For a page that had been taken for right. Its rows are quarantined, and its links dropped. */
  fail(id: number, cause: Cause, evidence: string | null): void {
    this.#quarantine(id, this.#recordsOf(id));
    this.#dropLinks(id);
    this.#move(id, 'failed', [], { cause, evidence, suspect: 1, turn: this.#turn, doubt: null });
  }

  /** For a page that turns out to be another under a second address. That one inherits in its place. */
  merge(id: number, into: Pick<QueuedPage, 'id' | 'url'>, cause: 'redirect' | 'same-page'): void {
    this.#move(id, 'duplicate', [], { cause, evidence: into.url, suspect: 0, final_key: null });
    this.link(id, into.id, { passes: {}, kind: 'same' });
  }

  /** Gives how many pages that was. */
  requeue(selection: readonly number[], reason: RequeueReason): number {
    for (const id of selection) {
      if (reason === 'wrong') {
        this.#quarantine(id, this.#recordsOf(id));
        this.#count(id, 'tries');
      }
      const columns: Columns =
        reason === 'wanted' ? { cause: null, evidence: null } : { suspect: 1, digest: null, content: null };
      const { host } = this.#move(id, 'queued', [], { ...columns, lane: LANE.items });
      this.#announce(host, LANE.items, true);
    }
    return selection.length;
  }

  /** Counts a try against a page that stays in the queue. */
  countTry({ id }: QueuedPage): void {
    this.#count(id, 'tries');
  }

  forgetTries(): void {
    this.db.prepare('UPDATE pages SET tries = 0 WHERE run = ? AND tries').run(this.run);
  }

  /** Notes that a page is on its way to `key`, so that no other downloads that too. */
  claim({ id }: QueuedPage, key: string): void {
    this.#set(id, { final_key: key });
  }

  /** A canary has shown that the trouble with a host's pages of this type is their own. */
  clearSuspects(host: string, type: string): void {
    const sql = `UPDATE pages SET suspect = 0 WHERE run = ? AND suspect AND host = ? AND type = ? AND state != 'queued'`;
    this.db.prepare(sql).run(this.run, host, type);
  }

  /** The run goes on without this host. */
  failUnread(host: string): void {
    this.db
      .prepare(`UPDATE pages SET state = 'failed', cause = coalesce(cause, 'host-held'), evidence = iif(cause IS NULL, ?2, evidence),
        earlier_cause = NULL WHERE run = ?1 AND host = ?2 AND state = 'queued'`)
      .run(this.run, host);
    this.#recount();
  }

  /** Leaves pages out at their owner's word, now and whenever they are found. One that is not found yet has no type. */
  skip(urls: readonly string[]): void {
    const { db, run } = this;
    for (const url of urls) {
      const key = this.keyOf(url);
      db.prepare(`UPDATE pages SET state = 'skipped', cause = 'owner-skipped', lane = '', records = NULL
        WHERE run = ? AND key = ? AND (state = 'queued' OR lane = 'recheck')`).run(run, key);
      if (db.prepare('SELECT 1 FROM pages WHERE run = ? AND key = ?').get(run, key)) continue;
      this.#pageFor({ url, type: '', kind: 'item', passes: {}, skipped: ['owner-skipped', null] }, null);
    }
    const skipped = db.prepare<{ key: string }>(`SELECT key FROM pages WHERE run = ? AND cause = 'owner-skipped'`);
    for (const { key } of skipped.all(run)) this.#skipped.add(key);
    this.#recount();
  }

  /** Replaces a page's records, once all that it inherits is known. */
  setRecords(id: number, records: readonly number[], own?: readonly Row[]): void {
    this.#move(id, 'done', records, own ? { own: JSON.stringify(own) } : {});
  }

  /** Holds back some of a right page's records. */
  holdBack(id: number, ids: readonly number[]): void {
    const held = new Set(ids);
    this.#quarantine(id, ids);
    this.setRecords(
      id,
      this.#recordsOf(id).filter((record) => !held.has(record)),
    );
  }

  /** Sets what is worked out as the run ends. */
  mark(id: number, marks: { ending?: string | null; is_first_seen?: 1; is_uncharted?: 1 }): void {
    this.#set(id, marks);
  }

  /** Gives each page one signal for all the links to it that have any. */
  gatherSignals(): void {
    this.db
      .prepare(`UPDATE pages SET signal = gathered.signal FROM
        (SELECT child, sum(DISTINCT signal % 4294967296) AS signal FROM links WHERE run = ? AND signal NOT NULL GROUP BY child)
        AS gathered WHERE id = child`)
      .run(this.run);
  }

  /** Adds a page that only an earlier run knew. Gives its number. */
  addUnseenPage({ key, type, url, host, foundOn, inherited, depth, ending }: EarlierPage, list: number | null): number {
    const { lastInsertRowid } = this.db
      .prepare(`INSERT INTO pages (run, state, key, type, url, host, found_on, inherited, depth, list, ending)
        VALUES (?, 'unseen', ?, ?, ?, ?, ?, ?, ?, ?, ?)`)
      .run(this.run, key, type, url, host, foundOn, JSON.stringify(inherited), depth, list, ending);
    return Number(lastInsertRowid);
  }

  /** Has a page that was not read right keep how it looked when it last was, for the next run to compare with. */
  keepLooks(id: number, { traits, name, content, madeAt, modifiedAt, finalKey }: EarlierPage): void {
    this.#set(id, { traits, name, content, made_at: madeAt, modified_at: modifiedAt, final_key: finalKey });
  }

  addUnseenRecords(id: number, unseen: readonly (readonly [number, number])[]): void {
    this.#append(id, 'unseen', unseen);
  }

  /** Undoes the work of ending, for a run that was killed in the middle of it. */
  dropUnseen(): void {
    const { db, run } = this;
    db.prepare('DELETE FROM links WHERE run = ? AND unseen_since').run(run);
    db.prepare(`DELETE FROM pages WHERE run = ? AND state = 'unseen'`).run(run);
    db.prepare(`UPDATE pages SET unseen = NULL, is_first_seen = 0, is_uncharted = 0
      WHERE run = ? AND (unseen NOT NULL OR is_first_seen OR is_uncharted)`).run(run);
  }

  /** Forgets all that the run has read, but for the owner's skips. */
  forget(): void {
    const { db, run } = this;
    db.prepare('DELETE FROM links WHERE run = ?').run(run);
    db.prepare('DELETE FROM sitemaps WHERE run = ?').run(run);
    db.prepare(`DELETE FROM pages WHERE run = ? AND cause IS NOT 'owner-skipped'`).run(run);
    this.#recount();
  }

  /** Gives a page the key that today's settings would. If another page has it, it becomes this one's final key. */
  rekey(id: number, key: string, finalKey: string): void {
    this.db.prepare('UPDATE OR IGNORE pages SET key = ? WHERE id = ?').run(key, id);
    this.db.prepare('UPDATE pages SET final_key = nullif(?, key) WHERE id = ?').run(finalKey, id);
  }

  /** Every change of one page's state or records comes through here, which keeps the counters in step. */
  #move(id: number, state: PageState, records: readonly number[], columns: Columns): { readonly host: string } {
    const was = this.db
      .prepare('SELECT host, state, coalesce(json_array_length(records), 0) AS records FROM pages WHERE id = ?')
      .get(id) as { host: string; state: PageState; records: number };
    this.#set(id, { ...columns, state, records: listText(records) });
    this.#counts[was.state]--;
    this.#counts[state]++;
    this.#records += records.length - was.records;
    return was;
  }

  #set(id: number, columns: Columns): void {
    this.db
      .prepare(`UPDATE pages SET ${Object.keys(columns).join(' = ?, ')} = ? WHERE id = ?`)
      .run(...Object.values(columns), id);
  }

  #count(id: number, column: 'tries' | 'rechecks'): void {
    this.db.prepare(`UPDATE pages SET ${column} = ${column} + 1 WHERE id = ?`).run(id);
  }

  #listIn<Item>(id: number, column: 'records' | 'quarantined' | 'unseen'): Item[] {
    const row = this.db.prepare<{ list: string | null }>(`SELECT ${column} AS list FROM pages WHERE id = ?`).get(id);
    return listFrom(row?.list ?? null);
  }

  #append(id: number, column: 'quarantined' | 'unseen', items: readonly unknown[]): void {
    if (items.length > 0) this.#set(id, { [column]: listText([...this.#listIn(id, column), ...items]) });
  }

  #recordsOf(id: number): number[] {
    return this.#listIn(id, 'records');
  }

  #quarantine(id: number, records: readonly number[]): void {
    const held = new Set(records.length > 0 ? this.#listIn<number>(id, 'quarantined') : []);
    this.#append(
      id,
      'quarantined',
      records.filter((record) => !held.has(record)),
    );
  }

  #dropLinks(id: number): void {
    this.db.prepare('DELETE FROM links WHERE run = ? AND parent = ?').run(this.run, id);
  }

  #recount(): void {
    this.#counts = pageCounts(this.db, this.run);
    this.#records = recordCounts(this.db, this.run).records;
  }

  #announce(host: string, lane: string, isAgain: boolean): void {
    for (const listener of this.#listeners) listener(host, lane, isAgain);
  }

  #takeSpareUrl({ id, host, lane }: QueuedPage): boolean {
    const swap = this.db.prepare(
      'UPDATE pages SET url = spare_url, spare_url = NULL WHERE id = ? AND spare_url NOT NULL',
    );
    if (!swap.run(id).changes) return false;
    this.#announce(host, lane, true);
    return true;
  }

  #pageFor(lead: Lead, parent: Parent | null): number {
    const { url: href, type, kind, passes, foundOn, place, skipped } = lead;
    const { db, run } = this;
    const url = new URL(href);
    const unwanted = unwantedCause(this.#scope, url);
    const written = unwanted === 'too-long' ? `${href.slice(0, 200)}…` : href;
    const key = this.keyOf(written);
    const why = this.#skipped.has(key) ? 'owner-skipped' : unwanted;
    const [cause, evidence] = skipped ?? [why, why === 'too-long' ? String(MAX_URL_LENGTH) : null];
    const known = this.find(key, type);
    // Each number of a range has a page of its own, or the range would stop where another had redirected to it.
    if (known && !known.isPassingBy && !(place && known.isRedirected)) {
      if (cause === null) this.#respell(known, url);
      return known.id;
    }
    if (why === 'owner-skipped') {
      const typeless = db.prepare(`DELETE FROM pages WHERE run = ? AND key = ? AND type = ''`);
      this.#counts.skipped -= Number(typeless.run(run, key).changes);
    }
    const state = cause === null ? 'queued' : 'skipped';
    const lane = cause === null ? this.laneOf(lead) : LANE.items;
    const { list, depth } =
      place ?? (parent && kind === 'next' ? { list: parent.list, depth: parent.depth + 1 } : { list: null, depth: 0 });
    const inherited = JSON.stringify(kind === 'site' ? {} : { ...parent?.inherited, ...passes });
    const host = hostOf(url);
    const { lastInsertRowid } = db
      .prepare(`INSERT INTO pages (run, key, type, url, host, parent, found_on, inherited, list, depth, state, cause, evidence, lane)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`)
      .run(
        run,
        key,
        type,
        written,
        host,
        parent?.id ?? null,
        foundOn ?? null,
        inherited,
        list,
        depth,
        state,
        cause,
        evidence,
        lane,
      );
    this.#counts[state]++;
    if (state === 'queued') this.#announce(host, lane, false);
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
      this.#set(id, { url: url.href });
      this.requeue([id], 'wanted');
    }
  }
}
