import { claimKey, commitPage, countTry, earlierTypeOf, repeatedBy } from '../db/commit.js';
import { logRequests } from '../db/journal.js';
import { gaveData } from '../db/pages.js';
import { type PageQueue, unwantedCause } from '../db/queue.js';
import { unreadSitemaps } from '../db/sitemaps.js';
import { requeueStranded } from '../db/suspects.js';
import { requiredFields } from '../extract/columns.js';
import type { PageType } from '../extract/graph.js';
import { hostOf } from '../gate/host-budget.js';
import { onAbort } from '../gate/waiting.js';
import { kindOf } from '../model/causes.js';
import { type PageOutcome, type QueuedPage, unread } from '../model/page.js';
import { paginates, passesOn } from '../model/page-type.js';
import { type HeldHost, type LoggedRequest, requestedPages } from '../model/run.js';
import type { SitemapReader } from './discovery.js';
import type { Executor } from './executors/types.js';
import type { Frontier } from './frontier.js';
import type { PageEvent } from './monitors/monitor.js';
import type { OpenRanges } from './ranges.js';
import type { HookRunner } from './read/hooks.js';
import { type Prepared, prepare } from './result.js';
import type { CopyUse } from './source.js';
import type { Alarm } from './triage/alarms.js';
import { Hosts, type Unwell } from './triage/hosts.js';
import { MAX_TRIES, Triage, type TriageParts } from './triage/triage.js';

export interface CrawlParts extends Omit<TriageParts, 'hosts' | 'checkRules'> {
  readonly frontier: Frontier;
  readonly executor: Pick<Executor, 'capacity'>;
  readonly hooks: HookRunner | null;
  readonly ranges: OpenRanges;
  readonly use: CopyUse;
  readonly maxPages: number;
  /** A pilot wants sitemaps' pages in its sample, and a replay judges nothing until its end. */
  readonly mode: 'pilot' | 'run' | 'replay';
  readonly readSitemap: SitemapReader;
  /** Why the run may not go by an origin's robots.txt now, if it may not. */
  rulesAlarm(url: string, signal: AbortSignal, afresh: boolean): Promise<(Alarm & Unwell) | null>;
  /** Hosts that objected on an earlier night, and those whose robots.txt has just been found unreachable or refused. */
  readonly objections: readonly HeldHost[];
  readonly alarms: readonly Alarm[];
  readonly signal: AbortSignal | undefined;
}

const hostIn = ({ url }: Alarm): string => new URL(url as string).host;

/** Reads pages until none is left, the limit is reached, every host is stopped or the signal fires. */
export class Crawl {
  readonly hosts: Hosts;
  /** A reason to pause that concerns the whole job. */
  alarm: Alarm | null = null;
  readonly #parts: CrawlParts;
  readonly #queue: PageQueue;
  readonly #triages = new Map<string, Triage>();
  /** Sitemaps that are left for a resume, since their host was stopped. */
  readonly #leftUnread = new Set<number>();
  readonly #stop = new AbortController();
  readonly #work = new Set<Promise<unknown>>();
  readonly #requests: LoggedRequest[] = [];
  /** Pages that have given way to another, and so cannot be given way to. */
  readonly #yielding = new Set<number>();
  #pagesUnderWay = 0;
  #failure: { readonly error: unknown } | null = null;
  #wake = (): void => {};

  constructor(parts: CrawlParts) {
    this.#parts = parts;
    this.#queue = parts.queue;
    this.hosts = new Hosts(parts.project, parts.queue, (work) => this.#track(work));
  }

  triageOf(host: string): Triage {
    const checkRules: TriageParts['checkRules'] = async (url, signal, afresh) => {
      const alarm = await this.#parts.rulesAlarm(url, signal, afresh);
      if (alarm) this.#raise(alarm);
      signal.throwIfAborted();
      return alarm;
    };
    const triage = this.#triages.get(host) ?? new Triage(host, { ...this.#parts, hosts: this.hosts, checkRules });
    this.#triages.set(host, triage);
    return triage;
  }

  async run(): Promise<void> {
    const { objections, alarms, signal } = this.#parts;
    for (const { host, ...objection } of objections) this.hosts.stop(host, { ...objection, saved: null });
    for (const alarm of alarms) this.#raise(alarm);
    const stopListening = onAbort([signal], () => this.#end());
    await this.#dispatch().catch((error) => this.fail(error));
    this.#end();
    while (this.#work.size > 0) await Promise.all(this.#work);
    stopListening();
    if (this.#failure) throw this.#failure.error;
    await this.#queue.db.write(() => this.#flushRequests());
  }

  noteRequest(request: LoggedRequest): void {
    this.#requests.push(request);
    this.triageOf(request.host).afterRequest(request);
  }

  /** What fails because the crawl is ending is no failure. */
  fail(error: unknown): void {
    if (!this.#stop.signal.aborted) this.#failure = { error };
    this.#end();
  }

  #end(): void {
    this.#stop.abort();
    this.hosts.end();
    this.#wake();
  }

  #track(work: Promise<unknown>): void {
    const tracked = work
      .catch((error) => this.fail(error))
      .then(() => {
        this.#work.delete(tracked);
        this.#wake();
      });
    this.#work.add(tracked);
  }

  async #dispatch(): Promise<void> {
    const { queue, frontier, executor, maxPages, mode } = this.#parts;
    while (!this.#stop.signal.aborted) {
      const woken = new Promise<void>((wake) => {
        this.#wake = wake;
      });
      const room = maxPages - requestedPages(queue.pages) - this.#pagesUnderWay;
      const isIdle = this.#work.size === 0;
      if (mode === 'pilot' && isIdle && room > 0 && (await this.#discover())) continue;
      const mayStart = room > 0 && this.#pagesUnderWay < executor.capacity;
      const page = mayStart ? await queue.db.read(() => frontier.take(this.hosts.roomOn)) : undefined;
      if (page) this.#start(page);
      // A pilot with a full sample does not wait for a held host.
      else if (!isIdle && (mode !== 'pilot' || room > 0 || this.#pagesUnderWay > 0 || !this.hosts.waiting)) await woken;
      else if (room > 0 && (await this.#discover())) continue;
      else if (!isIdle || !(await this.#afterLastPage())) return;
    }
  }

  async #afterLastPage(): Promise<boolean> {
    const isRun = this.#parts.mode === 'run';
    let hasWork = false;
    for (const triage of this.#triages.values()) hasWork = (await triage.afterLastPage(isRun)) || hasWork;
    return hasWork || (isRun && this.#queue.db.write(() => requeueStranded(this.#queue)));
  }

  async #discover(): Promise<boolean> {
    const { queue, project, readSitemap } = this.#parts;
    const mayAsk = (host: string): boolean => !this.hosts.isStopped(host);
    const sitemap = (await queue.db.read(() => unreadSitemaps(queue.db, queue.run))).find(
      ({ id }) => !this.#leftUnread.has(id),
    );
    // One that is read without a host counts as read, which is no use to a run that is about to pause.
    if (!sitemap || (project.scope.origins.length === 1 && this.hosts.stopped.length > 0)) return false;
    const { objections, outage } = await readSitemap(sitemap, mayAsk, this.#stop.signal);
    for (const alarm of outage ? [...objections, outage] : objections) this.#raise(alarm);
    if (objections.length > 0) this.#leftUnread.add(sitemap.id);
    return true;
  }

  #raise(alarm: Alarm & Unwell): void {
    if (alarm.condition === 'site-unavailable') this.triageOf(hostIn(alarm)).hold(alarm);
    else if (alarm.condition !== 'robots-changed') this.hosts.stop(hostIn(alarm), alarm);
    else if (!this.#stop.signal.aborted) {
      this.alarm = alarm;
      this.#end();
    }
  }

  #start(page: QueuedPage): void {
    let isSettled = false;
    this.#pagesUnderWay++;
    const work = this.hosts.ask(page.host, async (signal) => {
      isSettled = await this.#process(page, signal).finally(() => this.#pagesUnderWay--);
    });
    this.#track(
      work.finally(() => {
        this.#yielding.delete(page.id);
        this.#parts.frontier.finish(page);
        if (!isSettled) this.#queue.rewind(page.host);
      }),
    );
  }

  /** False where the page is still in the queue. */
  async #process(page: QueuedPage, signal: AbortSignal): Promise<boolean> {
    const { project, source, hooks, use, mode } = this.#parts;
    // The project may have been narrowed since the page was queued.
    const unwanted = Object.hasOwn(project.graph.pages, page.type)
      ? unwantedCause(project.scope, new URL(page.url))
      : 'out-of-scope';
    if (!unwanted && (await this.#rulesObject(page, signal))) return false;
    const visit = unwanted
      ? { outcome: unread('skipped', unwanted), copy: null }
      : await this.hosts.across(signal, (signal, mayEnter) => {
          const mayRedirect = async (url: string, isPart = false) =>
            mayEnter(url) && (isPart || this.#mayRedirect(page, url));
          return source.get(page, { use: page.isSuspect ? 'none' : use, signal, mayRedirect });
        });
    if (!visit) return false;
    // A rule that has only just appeared is a reason to pause, not to skip.
    if (visit.outcome.cause === 'disallowed' && (await this.#rulesObject(page, signal))) return false;

    const prepared = await prepare(page, visit, hooks);
    // A wrong page may stop the run, so it does not wait for others.
    const { write, writeSoon } = this.#queue.db;
    const [outcome, event] = await (prepared.outcome.cause ? write : writeSoon)(() => this.#commit(page, prepared));
    if (mode !== 'replay') this.triageOf(page.host).afterPage({ page, outcome, copy: visit.copy }, event);
    return outcome.state !== 'queued' && outcome.cause !== 'disallowed';
  }

  async #rulesObject({ url }: QueuedPage, signal: AbortSignal): Promise<boolean> {
    const alarm = await this.#parts.rulesAlarm(url, signal, false);
    if (alarm) this.#raise(alarm);
    return alarm !== null;
  }

  /** A page that the run has, or will have, is not downloaded again at the end of a redirect. */
  #mayRedirect(page: QueuedPage, url: string): Promise<boolean> {
    const queue = this.#queue;
    const key = queue.keyOf(url);
    return queue.db.write(() => {
      if (this.#twinOf(page, key) !== undefined) return !this.#yielding.add(page.id);
      if (key !== page.key) claimKey(queue, page, key);
      return true;
    });
  }

  #twinOf(page: QueuedPage, key: string): number | undefined {
    const other = key === page.key ? undefined : this.#queue.find(key, page.type, page.id);
    if (!other || this.#yielding.has(other.id)) return undefined;
    // One that is fetched again waits on no other's redirect, which might strand it once more.
    const willCome = other.state === 'queued' && (!page.isSuspect || this.#queue.keyOf(other.url) === key);
    return willCome || other.state === 'done' || other.state === 'empty' ? other.id : undefined;
  }

  #commit(page: QueuedPage, prepared: Prepared): [PageOutcome, PageEvent] {
    const { ranges, accepted, pilot } = this.#parts;
    const queue = this.#queue;
    this.#flushRequests();
    const { outcome: judged, sameAs } = this.#inContext(page, prepared);
    const { outcome = judged, next } = ranges.get(page.list)?.along(page, { ...prepared, outcome: judged }) ?? {};
    const { state, cause, reading } = outcome;
    if (cause === 'throttled') countTry(queue, page);
    const earlier = accepted ?? (state === 'empty' ? null : pilot?.id);
    const hadData = Boolean(earlier && state !== 'done' && cause !== 'range-end' && gaveData(queue.db, earlier, page));
    const isSuspect =
      ['objection', 'passing', 'layout', 'missing'].includes(kindOf(cause) ?? '') || (state === 'empty' && hadData);
    const records = reading ? prepared.records : [];
    commitPage(queue, page, { ...prepared, outcome, records, isSuspect, sameAs, next });

    const type = this.#parts.project.graph.pages[page.type];
    const fills =
      type && state === 'done' ? requiredFields(type).map((field) => [field, reading?.fill[field]] as const) : [];
    const required = Object.fromEntries(
      fills.flatMap(([field, fill]) => (fill?.total ? [[field, fill.filled / fill.total]] : [])),
    );
    const isVital = type !== undefined && cause !== null && this.#isVital(page, type);
    return [
      outcome,
      {
        state,
        cause,
        digest: state === 'done' ? (reading?.digest ?? null) : null,
        isVital,
        gaveData: hadData,
        required,
      },
    ];
  }

  /** What the rest of the run makes of a page: it may be another's twin, a repeat, a known notice or a mere file. */
  #inContext(page: QueuedPage, { outcome, copy }: Prepared): { outcome: PageOutcome; sameAs?: number | undefined } {
    const queue = this.#queue;
    const { accepted } = this.#parts;
    const { state, cause, status } = outcome;
    const target =
      cause === 'redirect' ? outcome.evidence : state === 'done' || state === 'empty' ? copy?.head.url : null;
    const sameAs = target && target !== page.url ? this.#twinOf(page, queue.keyOf(target)) : undefined;
    if (sameAs !== undefined) return { outcome: unread('duplicate', 'redirect', target, status), sameAs };
    const next = cause === 'redirect' && hostOf(new URL(target as string));
    if (next && next !== page.host && this.hosts.isStopped(next))
      return { outcome: unread('failed', 'host-held', next, status) };
    // Its twin has failed or given way meanwhile, so it has to go all the way itself.
    if (cause === 'redirect') return { outcome: { ...outcome, state: 'queued' } };
    if (cause === 'throttled' && page.tries >= MAX_TRIES) return { outcome: { ...outcome, state: 'failed' } };
    if (cause === 'not-a-page' && queue.isSiteLink(page))
      return { outcome: { ...outcome, state: 'skipped', cause: 'a-file' } };
    // A loose selector also follows links to pages that the run knows as something else.
    const other = kindOf(cause) === 'layout' && page.foundOn !== null && earlierTypeOf(queue, page);
    if (other && !(accepted && gaveData(queue.db, accepted, page)))
      return { outcome: unread('duplicate', 'other-type', other, status) };
    if (state !== 'done') return { outcome };
    if (this.triageOf(page.host).notices.has(outcome.reading?.digest))
      return { outcome: { ...outcome, state: 'failed', cause: 'notice' } };
    const repeated = cause === null && repeatedBy(queue, page, outcome);
    return { outcome: repeated ? unread('duplicate', 'repeat', repeated, status) : outcome };
  }

  /** Among enough start pages to reach a limit, one that leads nowhere is a page like any other. */
  #isVital({ foundOn, list, depth }: QueuedPage, type: PageType): boolean {
    const { project, ranges } = this.#parts;
    if (paginates(type) || ranges.has(list)) return true;
    return foundOn === null && (passesOn(type) || (depth === 0 && project.graph.starts.length <= project.pause.window));
  }

  #flushRequests(): void {
    logRequests(this.#queue.db, this.#queue.run, this.#requests.splice(0));
  }
}
