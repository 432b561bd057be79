import { appendEvent } from '../db/journal.js';
import type { KeptPages } from '../db/kept.js';
import { latencyOn, pageIn, rightPages } from '../db/pages.js';
import type { PageQueue } from '../db/queue.js';
import { clearSuspects, failNotices, nextToProbe, requeuePassing } from '../db/suspects.js';
import { unpack } from '../load/pack.js';
import { kindOf } from '../model/causes.js';
import { isRight, type QueuedPage, type Visit } from '../model/page.js';
import { type LoggedRequest, requestedPages } from '../model/run.js';
import type { Project } from '../project/types.js';
import { type Alarm, alarmOver, type Seen } from './alarms.js';
import type { Hosts, Probe } from './hosts.js';
import type { Limits, PageEvent, Verdict } from './monitors/monitor.js';
import { objection } from './monitors/pages.js';
import { watchHost, watchRequests, watchType } from './monitors/watch.js';
import { wordingOf } from './read/wording.js';
import type { PageSource } from './source.js';
import { missedHosts } from './went-without.js';

export interface TriageParts {
  readonly project: Project;
  readonly queue: PageQueue;
  readonly kept: KeptPages;
  readonly source: PageSource;
  readonly hosts: Hosts;
  /** The last accepted run and the last pilot that passed, where a run has them. */
  readonly accepted: number | null;
  readonly pilot: { readonly id: number; readonly latencyMs: number | null } | null;
  /** How many pages the last accepted run had. */
  readonly expectedPages: number;
  /** Asks for a host's robots.txt if need be. Null where the run may go by it. */
  checkRules(
    url: string,
    signal: AbortSignal,
    afresh: boolean,
  ): Promise<{ readonly retryAt?: number | undefined } | null>;
}

export const MAX_TRIES = 5;
const WITNESSES = 2;
/**
 * So many windows of wrong pages in a row are not put down to those pages, once they have cost the run its acceptance.
 * Products are often discontinued by the dozen.
 */
const HOPELESS_WINDOWS = { gone: 10, other: 2 };

/** The pages of one type on one host. */
interface Kind {
  readonly host: string;
  readonly type: string;
  watch: ReturnType<typeof watchType>;
  /** How many in a row have been wrong, or have given one record, since the last check. */
  unchecked: number;
  wrongInARow: number;
  /** After a good check, so many pages go by before another. */
  quietFor: number;
  last: Seen | null;
  previous: Seen | null;
}

interface Site {
  pages: ReturnType<typeof watchHost>;
  requests: ReturnType<typeof watchRequests>;
  readonly baselineMs: number | null;
  readonly kinds: Map<string, Kind>;
  last: Seen | null;
  /** Pages have failed that a second try might read. */
  hasPassingFailures: boolean;
  /** Those of them that lead to others, by URL. */
  readonly vitalFailures: Map<string, Seen>;
}

/** Tells trouble with some pages from passing trouble with a host, and both from an objection or a changed site. */
export class Triage {
  readonly #parts: TriageParts;
  readonly #limits: Limits;
  readonly #sites = new Map<string, Site>();
  /** For each record that kept coming: whether it is a notice. */
  readonly #repeated = new Map<string, boolean>();
  readonly #missedHosts = new Set<string>();
  /** The last 429, which the gate may have held back to resend. */
  throttled: { readonly url: string; readonly body: Uint8Array } | null = null;

  constructor(parts: TriageParts) {
    const { pause, quality } = parts.project;
    this.#parts = parts;
    this.#limits = { ...pause, minFieldFill: Math.min(pause.minFieldFill, quality.minFieldFill) };
  }

  isNotice(digest: string | null | undefined): boolean {
    return typeof digest === 'string' && this.#repeated.get(digest) === true;
  }

  afterRequest({ url, host, kind, status, at, latencyMs }: LoggedRequest): void {
    if (kind !== 'page' || status === null) return;
    const site = this.#site(host);
    const [verdict] = site.requests({ status, at, latencyMs, baselineMs: site.baselineMs });
    if (!verdict) return;
    const unread = {
      outcome: { state: 'queued', cause: null, evidence: null, status, reading: null },
      copy: null,
    } as const;
    const alarm = alarmOver(
      verdict,
      (verdict.condition === 'latency' && site.last) || { ...unread, page: { url, host, type: '' } },
      this.#missedHosts,
    );
    const slowMs = Math.max(this.#limits.latencyMs, verdict.of * this.#limits.latencyFactor);
    if (verdict.condition === 'latency') this.hold(host, alarm, undefined, slowMs);
    else this.hold(host, { ...alarm, saved: this.#throttledOn(host) ?? Buffer.from(`429 from ${url}\n`) });
  }

  afterPage(seen: Seen, event: PageEvent): void {
    const { page, outcome } = seen;
    const { cause, retryAt } = outcome;
    if (cause === 'host-paused' || cause === 'robots-unreachable') {
      this.hold(
        page.host,
        {
          condition: 'site-unavailable',
          message: outcome.evidence ?? '',
          url: page.url,
          saved: this.#throttledOn(page.host),
        },
        retryAt,
      );
    }
    if (cause === 'throttled' && seen.copy) this.throttled = { url: page.url, body: unpack(seen.copy).body };
    if (kindOf(cause) === 'wait' || kindOf(cause) === 'unwanted') return;
    const site = this.#site(page.host);
    const kind = this.#kind(site, page);
    const isWrong = cause !== null || (event.state === 'empty' && event.gaveData);
    const isRepeat =
      event.digest !== null && event.digest === kind.last?.outcome.reading?.digest && !this.#repeated.has(event.digest);
    Object.assign(kind, { previous: kind.last, last: seen });
    kind.unchecked = isWrong ? kind.unchecked + 1 : isRepeat ? Math.max(kind.unchecked, 1) + 1 : 0;
    kind.wrongInARow = cause === null ? 0 : kind.wrongInARow + 1;
    site.last = seen;
    site.hasPassingFailures ||= kindOf(cause) === 'passing';
    if (kindOf(cause) === 'passing' && event.isVital) site.vitalFailures.set(page.url, seen);
    else site.vitalFailures.delete(page.url);
    if (cause === null) this.#parts.hosts.isWell(page.host);
    for (const host of missedHosts(seen)) this.#missedHosts.add(host);

    const isQuiet = kind.quietFor-- > 0;
    for (const verdict of [...site.pages(event), ...kind.watch(event)]) {
      if (verdict.action === 'stop') this.#parts.hosts.stop(page.host, alarmOver(verdict, seen, this.#missedHosts));
      else if (
        verdict.digest ? !this.#repeated.has(verdict.digest) : !isQuiet || event.isVital || this.#isHopeless(kind)
      )
        this.#check(verdict, seen, kind, event.isVital);
    }
  }

  /**
   * For when the queue is empty. Pages that failed in passing get one more try, and since a site that turns on a run's last
   * pages leaves too few to reach a limit, two in a row are checked; a pilot's sample is judged as it is. False where there was nothing to do.
   */
  async afterLastPage(isRun: boolean): Promise<boolean> {
    const { queue, hosts, accepted } = this.#parts;
    let hasWork = false;
    for (const [host, site] of this.#sites) {
      if (hosts.isStopped(host)) continue;
      const kind = [...site.kinds.values()].find(
        ({ unchecked, last }) => unchecked >= 2 && (isRun || kindOf(last?.outcome.cause ?? null) === 'passing'),
      );
      if (kind?.last) this.#check(verdictOnLast(kind.last, kind.unchecked), kind.last, kind, false);
      else if (site.hasPassingFailures) {
        site.hasPassingFailures = false;
        await queue.db.write(() => requeuePassing(queue, 1, host));
      } else {
        // With no earlier run to measure against, nothing would show what is lost behind such a page.
        const [lost] = accepted === null ? site.vitalFailures.values() : [];
        if (lost) hosts.stop(host, alarmOver(verdictOnLast(lost, 1), lost, this.#missedHosts));
        continue;
      }
      hasWork = true;
    }
    return hasWork;
  }

  /** `slowMs` is for a host that is held for its latency. */
  hold(host: string, alarm: Alarm, retryAt?: number, slowMs = Number.POSITIVE_INFINITY): void {
    const { queue, hosts, checkRules } = this.#parts;
    let probes = 0;
    let isUnreachable = alarm.condition === 'site-unavailable';
    const probe: Probe = async (signal) => {
      const page = await queue.db.read(
        () =>
          (probes++ % 2 === 0 &&
            [
              ...rightPages(queue.db, queue.run, host, this.#site(host).last?.page.type ?? null),
              ...rightPages(queue.db, queue.run, host, null),
            ][0]) ||
          nextToProbe(queue, host, probes),
      );
      const url = page?.url ?? alarm.url;
      const unread = url === null ? null : await checkRules(url, signal, isUnreachable);
      isUnreachable = unread !== null;
      if (unread || !page) return unread;
      const { outcome, copy } = await this.#ask(page, 'probe', signal);
      const isUnwell =
        ['passing', 'wait'].includes(kindOf(outcome.cause) ?? '') || (copy?.head.latencyMs ?? 0) > slowMs;
      return isUnwell ? outcome : null;
    };
    hosts.hold(host, alarm, retryAt, probe, async () => {
      const site = this.#site(host);
      Object.assign(site, { pages: watchHost(this.#limits), requests: watchRequests(this.#limits) });
      for (const kind of site.kinds.values()) kind.unchecked = 0;
      await queue.db.write(() => requeuePassing(queue, MAX_TRIES, host));
    });
  }

  /** One request, and never from a copy. An objection to it stops the host, and so rejects. */
  async #ask(page: QueuedPage, purpose: 'check' | 'probe', signal: AbortSignal): Promise<Visit> {
    const visit = await this.#parts.source.get(page, { use: 'none', once: true, purpose, signal });
    const event = { ...visit.outcome, digest: null, isVital: false, gaveData: true, required: {} };
    const [, verdict] = objection([], event, { ...this.#limits, forbidden: 1 });
    if (verdict) this.#parts.hosts.stop(page.host, alarmOver(verdict, { ...visit, page }, this.#missedHosts));
    signal.throwIfAborted();
    return visit;
  }

  #check(verdict: Verdict, seen: Seen, kind: Kind, isVital: boolean): void {
    const { queue, hosts, accepted, kept } = this.#parts;
    const { db, run } = queue;
    const { host, type } = kind;
    const { condition, digest } = verdict;
    const twin = kind.previous;
    const isOutage = condition === 'server-errors';
    hosts.check(host, isOutage, async (signal) => {
      const alarm = alarmOver(verdict, seen, this.#missedHosts);
      kind.unchecked = 0;
      const witnesses = await db.read(() => this.#witnesses(kind, verdict, seen));
      // Records that have never differed are no sign of anything.
      if (digest && witnesses.length === 0) return void this.#repeated.set(digest, false);
      const isDecisive =
        (isVital && accepted === null && kindOf(seen.outcome.cause) === 'layout') || this.#isHopeless(kind);

      let isGood = false;
      for (const witness of isDecisive ? [] : witnesses) {
        const { outcome } = await this.#ask(witness, 'check', signal);
        if (['passing', 'wait'].includes(kindOf(outcome.cause) ?? '')) {
          const failure = { action: 'hold', condition: 'server-errors', count: 1, of: 1 } as const;
          return this.hold(
            host,
            isOutage ? alarm : alarmOver(failure, { outcome, copy: null, page: witness }, this.#missedHosts),
            outcome.retryAt,
          );
        }
        isGood = isRight(outcome) && outcome.state === 'done' && (!digest || outcome.reading?.digest !== digest);
        if (isGood) break;
      }
      if (!isGood && isOutage && !isDecisive) return this.hold(host, alarm);

      const isNotice = digest !== undefined && (!isGood || (twin !== null && wordingOf(twin) === wordingOf(seen)));
      if (digest) this.#repeated.set(digest, isNotice);
      const notices = await db.write(() => {
        if (witnesses.length > 0 && !isDecisive) appendEvent(db, run, { type: 'checked', host, condition, isGood });
        const keys = digest && isNotice ? failNotices(queue, host, type, digest) : [];
        if (isGood) clearSuspects(queue, host, type);
        return keys;
      });
      await kept.distrust(notices);
      if (!isGood) return hosts.stop(host, { ...alarm, isChange: witnesses.length > 0 && !isOutage });
      Object.assign(kind, { watch: watchType(this.#limits), quietFor: this.#limits.window });
    });
  }

  /** Pages that were good: the latest of this run, and failing those, of an earlier one. */
  #witnesses({ host, type }: Kind, { condition, digest }: Verdict, { outcome }: Seen): QueuedPage[] {
    const { queue, accepted, pilot, project } = this.#parts;
    const { db, run } = queue;
    if (condition === 'server-errors')
      return [...rightPages(db, run, host, type), ...rightPages(db, run, host, null)].slice(0, 1);
    const isUnread = ({ key }: QueuedPage): boolean =>
      ['queued', undefined].includes(pageIn(db, run, key, type)?.state);
    const earlier = [accepted, pilot?.id].flatMap((id) =>
      id ? rightPages(db, id, host, type, digest).filter(isUnread) : [],
    );
    const others = kindOf(outcome.cause) === 'missing' ? rightPages(db, run, host, null) : [];
    const all = [...rightPages(db, run, host, type, digest), ...earlier, ...others];
    const wanted = all.filter((page) => Object.hasOwn(project.graph.pages, page.type) && queue.wants(page.url));
    return [...new Map(wanted.map((page) => [page.key, page])).values()].slice(0, WITNESSES);
  }

  #isHopeless({ wrongInARow, last }: Kind): boolean {
    const { queue, project, expectedPages } = this.#parts;
    if (wrongInARow < HOPELESS_WINDOWS[last?.outcome.cause === 'gone' ? 'gone' : 'other'] * this.#limits.window)
      return false;
    const { maxFailedPages, maxEmptyPages, minFieldFill } = project.quality;
    const pages = Math.max(expectedPages, requestedPages(queue.pages) + queue.pages.queued);
    return wrongInARow > pages * Math.max(maxFailedPages, maxEmptyPages, 1 - minFieldFill);
  }

  #throttledOn(host: string): Uint8Array | null {
    return this.throttled && new URL(this.throttled.url).host === host ? this.throttled.body : null;
  }

  #site(host: string): Site {
    const { queue, pilot, project } = this.#parts;
    let site = this.#sites.get(host);
    if (!site) {
      const overall = project.scope.origins.length === 1 ? pilot?.latencyMs : null;
      const baselineMs = overall ?? (pilot && latencyOn(queue.db, pilot.id, host));
      site = {
        pages: watchHost(this.#limits),
        requests: watchRequests(this.#limits),
        baselineMs,
        kinds: new Map(),
        last: null,
        hasPassingFailures: false,
        vitalFailures: new Map(),
      };
      this.#sites.set(host, site);
    }
    return site;
  }

  #kind({ kinds }: Site, { host, type }: Seen['page']): Kind {
    const kind = kinds.get(type) ?? {
      host,
      type,
      watch: watchType(this.#limits),
      unchecked: 0,
      wrongInARow: 0,
      quietFor: 0,
      last: null,
      previous: null,
    };
    kinds.set(type, kind);
    return kind;
  }
}

function verdictOnLast({ outcome: { state, cause, evidence, reading } }: Seen, count: number): Verdict {
  const verdict = { action: 'check', count, of: count } as const;
  if (kindOf(cause) === 'passing') return { ...verdict, condition: 'server-errors' };
  if (cause === 'field-missing') return { ...verdict, condition: 'field-fill', count: 0, field: evidence ?? '' };
  if (state === 'empty') return { ...verdict, condition: 'emptied' };
  return { ...verdict, condition: 'bad-pages', ...(cause === null && reading?.digest && { digest: reading.digest }) };
}
