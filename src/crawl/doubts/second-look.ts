// What a run does when its queue is empty. Bad news is asked for twice before it is believed, since one more request
// settles most doubts. Each step runs only when the ones before it have nothing left to ask.
import { FRESH_MS } from '../../db/kept.js';
import type { RunSitemap } from '../../db/sitemaps.js';
import type { WorkingPage } from '../../db/working-pages.js';
import { sleep } from '../../gate/waiting.js';
import { kindOf } from '../../model/causes.js';
import type { QueuedPage, Visit } from '../../model/page.js';
import type { Hosts } from '../health/hosts.js';
import type { Triage } from '../health/triage.js';
import type { Refresh } from '../refresh.js';
import type { ValidatorAudit } from '../validators.js';
import type { ListDoubts } from './lists.js';
import { PageDoubts } from './pages.js';
import type { DoubtParts, Probe } from './parts.js';
import { SiteLinkDoubts } from './site-links.js';
import { doubtEmptiedFiles, sitemapsToReread } from './sitemaps.js';

/** A page is asked for again no sooner than this, so that a moment's slip has passed. */
export const RECHECK_AFTER_MS = 1000;
/** With more wrong pages than this, a pilot's selectors are more likely at fault than the site. */
const PILOT_SLIPS = 2;

interface Parts extends DoubtParts {
  readonly mode: 'pilot' | 'run' | 'replay';
  readonly hosts: Hosts;
  readonly lists: ListDoubts;
  readonly audit: ValidatorAudit;
  readonly refresh: Refresh;
  readonly triages: ReadonlyMap<string, Triage>;
  readonly signal: AbortSignal;
  triageOf(host: string): Triage;
  readSitemap(sitemap: RunSitemap, files: readonly string[] | null): Promise<void>;
}

export class SecondLook {
  readonly #parts: Parts;
  readonly #pages: PageDoubts;
  readonly #siteLinks: SiteLinkDoubts;
  /** For each sitemap that has been read again, whether the reading before had failed, and so confirms nothing. */
  readonly #reread = new Map<number, boolean>();
  #hasQueued = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#pages = new PageDoubts(parts);
    this.#siteLinks = new SiteLinkDoubts(parts);
    parts.store.onWaiting(() => {
      this.#hasQueued = true;
    });
  }

  /** False where nothing is left to do. Call it with nothing under way. */
  async step(): Promise<boolean> {
    const { mode, triages, audit, refresh } = this.#parts;
    const pages = this.#pages;
    if (mode === 'replay')
      return (await this.#queues(() => this.#parts.lists.goPastEnds())) || this.#queues(() => pages.judge());
    const anyHost = (check: (triage: Triage) => boolean): boolean => [...triages.values()].filter(check).length > 0;
    const judgePages = (): void => {
      pages.judge();
      pages.recheckWrong((page) => mode === 'run' || this.#isSlipInPilot(page));
    };
    if (anyHost((triage) => triage.afterLastPage(mode === 'run')) || (await this.#queues(judgePages))) return true;
    const hasMore =
      mode === 'run' &&
      ((await this.#queues(() => pages.requeueLostAliases())) ||
        (await this.#queues(() => audit.requeueBelieved())) ||
        (await this.#queues(() => refresh.step())) ||
        (await this.#reviewLists()) ||
        (await this.#reviewSitemaps()));
    return hasMore || anyHost((triage) => triage.afterRechecks());
  }

  /** Does some work in a transaction, and says whether it put any page in the queue. */
  async #queues(work: () => void): Promise<boolean> {
    this.#hasQueued = false;
    await this.#parts.store.db.write(work);
    return this.#hasQueued;
  }

  #isSlipInPilot({ cause, fetchedAt }: WorkingPage): boolean {
    const { failed, blank } = this.#parts.store.counts;
    const isRecent = Date.now() - (fetchedAt ?? 0) < FRESH_MS;
    return kindOf(cause) === 'transient' || (isRecent && cause !== 'field-missing' && failed + blank <= PILOT_SLIPS);
  }

  async #reviewLists(): Promise<boolean> {
    const { lists, store, signal } = this.#parts;
    let probes: Probe[] = [];
    const hasQueued = await this.#queues(() => {
      probes = [...this.#siteLinks.review(), ...lists.review()];
    });
    for (const { pages, isDecisive, conclude } of probes) {
      for (const page of pages) {
        let visit = await this.#probe(page);
        // A 404 only bears out what has been asked twice already. Any other lack of items may be a slip.
        if (visit && visit.outcome.state !== 'done' && (isDecisive || visit.outcome.cause !== 'gone')) {
          await sleep(RECHECK_AFTER_MS, [signal]);
          visit = await this.#probe(page);
        }
        await store.db.write(() => conclude(visit));
      }
    }
    return hasQueued;
  }

  /** Null where its host is stopped. */
  async #probe(page: QueuedPage): Promise<Visit | null> {
    const { hosts, triageOf } = this.#parts;
    let visit: Visit | null = null;
    if (!hosts.isStopped(page.host))
      await hosts.ask(page.host, async (signal) => {
        visit = await triageOf(page.host).ask(page, 'check', signal);
      });
    this.#parts.signal.throwIfAborted();
    return visit;
  }

  async #reviewSitemaps(): Promise<boolean> {
    const parts = this.#parts;
    const mayReread = ({ id, problems }: RunSitemap): boolean =>
      !this.#reread.has(id) || (this.#reread.get(id) === true && problems.length === 0);
    const rereads = await parts.store.db.read(() => sitemapsToReread(parts, mayReread));
    for (const { sitemap } of rereads) this.#reread.set(sitemap.id, sitemap.problems.length > 0);
    if (rereads.length === 0) return this.#queues(() => doubtEmptiedFiles(parts));
    await sleep(RECHECK_AFTER_MS, [parts.signal]);
    for (const { sitemap, files } of rereads) await parts.readSitemap(sitemap, files);
    return true;
  }
}
