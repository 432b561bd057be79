import { appendEvent } from '../../db/journal.js';
import type { KeptPages } from '../../db/kept.js';
import { latencyOn } from '../../db/pages.js';
import type { PageQueue } from '../../db/queue.js';
import { clearSuspects, requeuePassing } from '../../db/suspects.js';
import { hostOf } from '../../gate/host-budget.js';
import { unpack } from '../../load/pack.js';
import { type Cause, kindOf, mayPass } from '../../model/causes.js';
import { isRight, type QueuedPage, unread, type Visit } from '../../model/page.js';
import { isObjection, type LoggedRequest, requestedPages } from '../../model/run.js';
import type { Project } from '../../project/types.js';
import type { Limits, PageEvent, Verdict } from '../monitors/monitor.js';
import { objection } from '../monitors/pages.js';
import { watchHost, watchRequests } from '../monitors/watch.js';
import type { PageSource } from '../source.js';
import { type Alarm, alarmOver, type Seen } from './alarms.js';
import type { Hosts, Unwell } from './hosts.js';
import { Notices } from './notices.js';
import { Streak, verdictOn } from './streak.js';
import { missedHosts } from './went-without.js';
import { Witnesses } from './witnesses.js';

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
  checkRules(url: string, signal: AbortSignal, afresh: boolean): Promise<Unwell | null>;
}

export const MAX_TRIES = 5;
/** Unlike a 404 or a file, these do not show that nothing lies behind a page. */
const UNREADABLE: readonly (Cause | null)[] = ['http-error', 'error', 'hook-failed'];

/** For one host, tells trouble with some pages from trouble that will pass, and both from an objection or a change. */
export class Triage {
  /** The body of its last 429, which the gate may have held back to resend. */
  throttling: Uint8Array | null = null;
  readonly notices: Notices;
  readonly #host: string;
  readonly #parts: TriageParts;
  readonly #limits: Limits;
  readonly #witnesses: Witnesses;
  readonly #baselineMs: number | null;
  readonly #streaks = new Map<string, Streak>();
  readonly #missedHosts = new Set<string>();
  /** Pages that failed in passing and lead to others, by URL. */
  readonly #vitalFailures = new Map<string, Seen>();
  #pages: ReturnType<typeof watchHost>;
  #requests: ReturnType<typeof watchRequests>;
  #hasPassingFailures = false;
  /** Until it has, it may be only another name for a host that it redirects to. */
  #hasServed = false;
  #lastType = '';
  #lastSlow: Seen | null = null;

  constructor(host: string, parts: TriageParts) {
    const { project, queue, accepted, pilot } = parts;
    this.#host = host;
    this.#parts = parts;
    this.#limits = {
      ...project.pause,
      minFieldFill: Math.min(project.pause.minFieldFill, project.quality.minFieldFill),
    };
    this.#witnesses = new Witnesses(queue, project, host, [accepted ?? [], pilot?.id ?? []].flat());
    this.notices = new Notices(host, {
      ...parts,
      witnesses: this.#witnesses,
      isStillGood: this.#isStillGood.bind(this),
    });
    this.#baselineMs =
      pilot && (project.scope.origins.length === 1 ? pilot.latencyMs : latencyOn(queue.db, pilot.id, host));
    this.#pages = watchHost(this.#limits);
    this.#requests = watchRequests(this.#limits);
  }

  afterRequest({ url, kind, status, at, latencyMs }: LoggedRequest): void {
    if (kind !== 'page' || status === null) return;
    const [verdict] = this.#requests({ status, at, latencyMs, baselineMs: this.#baselineMs });
    if (!verdict) return;
    const seen = { page: { url, host: this.#host, type: '' }, outcome: unread('queued', 'throttled'), copy: null };
    if (verdict.condition === 'latency') {
      this.hold(
        this.#alarm(verdict, this.#lastSlow ?? seen),
        Math.max(this.#limits.latencyMs, verdict.of * this.#limits.latencyFactor),
      );
    } else this.hold({ ...this.#alarm(verdict, seen), saved: this.throttling ?? Buffer.from(`429 from ${url}\n`) });
  }

  afterPage(seen: Seen & { readonly page: QueuedPage }, event: PageEvent): void {
    const { page, outcome, copy } = seen;
    const { cause, evidence, retryAt } = outcome;
    const kind = kindOf(cause);
    if (cause === 'throttled' && copy) this.throttling = unpack(copy).body;
    else if (kind === 'wait')
      this.hold({
        condition: 'site-unavailable',
        message: evidence ?? '',
        url: page.url,
        saved: this.throttling,
        retryAt,
      });
    this.notices.afterPage(seen);
    if (kind === 'wait' || kind === 'unwanted') return;

    this.#lastType = page.type;
    this.#hasPassingFailures ||= kind === 'passing';
    if (kind === 'passing' && event.isVital) this.#vitalFailures.set(page.url, seen);
    else this.#vitalFailures.delete(page.url);
    if (copy && copy.head.latencyMs > this.#limits.latencyMs) this.#lastSlow = seen;
    if (cause === null) this.#parts.hosts.isWell(this.#host);
    this.#hasServed ||= cause === null && this.#answering(seen) === this.#host;
    for (const host of missedHosts(seen)) this.#missedHosts.add(host);

    const streak = this.#streaks.get(page.type) ?? new Streak(this.#limits);
    this.#streaks.set(page.type, streak);
    for (const verdict of [...this.#pages(event), ...streak.add(seen, event)]) {
      if (verdict.action === 'stop') this.#heed(verdict, seen);
      // With no earlier run to measure against, nothing would show what is lost behind a page that leads to others.
      else if (event.isVital && kind === 'layout' && this.#parts.accepted === null && !verdict.digest)
        this.#stop(this.#alarm(verdict, seen), this.#parts.pilot !== null);
      else if (this.#isHopeless(streak)) this.#stop(this.#alarm(verdict, seen), kind !== 'passing');
      else if (verdict.digest || event.isVital || !streak.isQuiet) this.#check(verdict, seen, streak);
    }
    const isFirstRun = this.#parts.accepted === null && this.#parts.pilot !== null;
    if (isFirstRun && event.isVital && UNREADABLE.includes(cause))
      this.#stop(this.#alarm(verdictOn(seen, 1), seen), page.depth > 0);
  }

  /** For when the queue is empty. False where nothing is left to do. A pilot's wrong pages are judged as they are. */
  async afterLastPage(isRun: boolean): Promise<boolean> {
    const { queue, hosts, accepted } = this.#parts;
    if (hosts.isStopped(this.#host)) return false;
    for (const streak of this.#streaks.values()) {
      const { verdictAtEnd: verdict, last } = streak;
      if (!verdict || !last || (!isRun && verdict.condition !== 'server-errors')) continue;
      streak.checked(false);
      this.#check(verdict, last, streak);
      return true;
    }
    if (this.#hasPassingFailures) {
      this.#hasPassingFailures = false;
      await queue.db.write(() => requeuePassing(queue, 1, this.#host));
      return true;
    }
    const [lost] = accepted === null ? this.#vitalFailures.values() : [];
    if (lost) this.#stop(this.#alarm(verdictOn(lost, 1), lost));
    return false;
  }

  /** `slowMs` is for a host that is held for its latency. */
  hold(alarm: Alarm & Unwell, slowMs?: number): void {
    const { queue, hosts, checkRules } = this.#parts;
    // The gate itself keeps a wait that the site asked for, so there the first page will do as the probe.
    const isTheGates = alarm.condition === 'site-unavailable';
    let turn = 0;
    hosts.hold(this.#host, alarm, {
      probe: async (signal) =>
        (await checkRules(alarm.url as string, signal, isTheGates)) ??
        (isTheGates ? null : this.#probe(turn++, signal, slowMs)),
      release: async () => {
        this.#pages = watchHost(this.#limits);
        this.#requests = watchRequests(this.#limits);
        for (const streak of this.#streaks.values()) streak.checked(false);
        await queue.db.write(() => requeuePassing(queue, MAX_TRIES, this.#host));
      },
    });
  }

  #check(verdict: Verdict, seen: Seen, streak: Streak): void {
    const { queue, hosts } = this.#parts;
    const { condition, digest } = verdict;
    const { type } = seen.page;
    const { twin } = streak;
    if (digest && this.notices.isJudged(digest)) return;
    const isOutage = condition === 'server-errors';
    hosts.check(this.#host, { about: `${type} ${digest ?? condition}`, cutsOff: isOutage }, async (signal) => {
      streak.checked(false);
      const isGood = await (isOutage
        ? this.#isUp(verdict, seen, signal)
        : digest
          ? this.notices.check(verdict, seen, twin, signal)
          : this.#isStillGood(verdict, seen, signal));
      if (isGood === null) return;
      await queue.db.write(() => {
        appendEvent(queue.db, queue.run, { type: 'checked', host: this.#host, condition, isGood });
        if (isGood) clearSuspects(queue, this.#host, type);
      });
      streak.checked(isGood);
    });
  }

  async #isUp(verdict: Verdict, seen: Seen, signal: AbortSignal): Promise<boolean> {
    const unwell = await this.#probe(0, signal);
    if (unwell) this.hold({ ...this.#alarm(verdict, seen), retryAt: unwell.retryAt });
    return unwell === null;
  }

  /** Null where there was nothing to ask, or no answer. Unless it is good, the host is stopped or held. */
  async #isStillGood(verdict: Verdict, seen: Seen, signal: AbortSignal): Promise<boolean | null> {
    const choice = { unlike: verdict.digest, orAnyType: kindOf(seen.outcome.cause) === 'missing' };
    const witnesses = await this.#parts.queue.db.read(() => this.#witnesses.ofType(seen.page.type, choice));
    for (const page of witnesses) {
      const { outcome, copy } = await this.#ask(page, 'check', signal);
      if (mayPass(outcome.cause)) {
        const failure = { action: 'hold', condition: 'server-errors', count: 1, of: 1 } as const;
        this.hold({ ...this.#alarm(failure, { outcome, copy, page }), retryAt: outcome.retryAt });
        return null;
      }
      if (
        isRight(outcome) &&
        outcome.state === 'done' &&
        (!verdict.digest || outcome.reading?.digest !== verdict.digest)
      )
        return true;
    }
    if (verdict.digest) await this.notices.fail(seen.page.type, verdict.digest);
    this.#stop(this.#alarm(verdict, seen), witnesses.length > 0);
    return witnesses.length > 0 ? false : null;
  }

  async #probe(turn: number, signal: AbortSignal, slowMs = Number.POSITIVE_INFINITY): Promise<Unwell | null> {
    const page = await this.#parts.queue.db.read(() => this.#witnesses.probe(this.#lastType, turn));
    if (!page) return null;
    const { outcome, copy } = await this.#ask(page, 'probe', signal);
    return mayPass(outcome.cause) || (copy?.head.latencyMs ?? 0) > slowMs ? outcome : null;
  }

  /** One request, and never from a copy. An objection that stops the host rejects. */
  async #ask(page: QueuedPage, purpose: 'check' | 'probe', signal: AbortSignal): Promise<Visit> {
    const { source, hosts } = this.#parts;
    const visit = await hosts.across(signal, (signal, mayEnter) =>
      source.get(page, { use: 'none', once: true, purpose, signal, mayRedirect: async (url) => mayEnter(url) }),
    );
    if (!visit) return { outcome: unread('failed', 'no-answer', 'The host that it leads to was held.'), copy: null };
    const event = { ...visit.outcome, digest: null, isVital: false, gaveData: true, required: {} };
    const [, verdict] = objection([], event, { ...this.#limits, forbidden: 1 });
    if (verdict) this.#heed(verdict, { ...visit, page });
    signal.throwIfAborted();
    return visit;
  }

  /** Going on would only load the site for a run that can no longer be accepted. */
  #isHopeless({ isLong, wrongInARow }: Streak): boolean {
    const { queue, project, expectedPages } = this.#parts;
    const { maxFailedPages, maxEmptyPages, minFieldFill } = project.quality;
    const pages = Math.max(expectedPages, requestedPages(queue.pages) + queue.pages.queued);
    return isLong && wrongInARow > pages * Math.max(maxFailedPages, maxEmptyPages, 1 - minFieldFill);
  }

  #alarm(verdict: Verdict, seen: Seen): Alarm {
    return alarmOver(verdict, seen, this.#missedHosts);
  }

  #answering({ copy }: Seen): string {
    return copy ? hostOf(new URL(copy.head.url)) : this.#host;
  }

  /** After a redirect, an objection is that of the host which answered. */
  #heed(verdict: Verdict, seen: Seen): void {
    const { hosts } = this.#parts;
    const alarm = this.#alarm(verdict, seen);
    const objector = isObjection(verdict.condition) ? this.#answering(seen) : this.#host;
    hosts.stop(objector, alarm);
    if (!this.#hasServed) hosts.stop(this.#host, alarm);
  }

  #stop(alarm: Alarm, isChange = false): void {
    this.#parts.hosts.stop(this.#host, { ...alarm, isChange });
  }
}
