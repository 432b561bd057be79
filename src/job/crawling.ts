// Puts a crawl together, and sees it to its end.

import { type Baseline, baselineOf } from '../crawl/baseline.js';
import { type Ending, finish } from '../crawl/ending/finish.js';
import { alarmOverHosts, alarmOverLimits, alarmOverUse, pauseFor } from '../crawl/ending/pause.js';
import { Crawl, type CrawlParts } from '../crawl/engine.js';
import { localExecutor, watchGate } from '../crawl/executors/local.js';
import type { Executor, TrafficListener } from '../crawl/executors/types.js';
import { Downloads } from '../crawl/files/downloads.js';
import type { Alarm } from '../crawl/health/alarms.js';
import type { Unwell } from '../crawl/health/hosts.js';
import { type Progress, reportProgress } from '../crawl/progress.js';
import type { HookRunner } from '../crawl/read/hooks.js';
import { PageReader } from '../crawl/read/reader.js';
import { samplePages, sampleStarts } from '../crawl/sample.js';
import { sitemapReader } from '../crawl/sitemaps.js';
import { type CopyUse, KeepingSource, type PageSource } from '../crawl/source.js';
import { seed } from '../crawl/starts.js';
import { forgetObjection, objections, recordObjection } from '../db/between-runs.js';
import { appendEvent } from '../db/journal.js';
import type { PageStore } from '../db/page-store.js';
import { appendRobotsFile } from '../db/reviews.js';
import { endRun, latestRun, summaryOf } from '../db/runs.js';
import type { Gate } from '../gate/types.js';
import { jobOf, type PageJob } from '../model/page.js';
import type { Obstacle, Review } from '../model/review.js';
import { requestedPages } from '../model/run.js';
import { unreadObstacle, watchRobots } from '../review/recheck.js';
import { isRead, openUrlsOf, type Site, siteOf } from '../review/sites.js';
import type { Session } from './session.js';

export interface Watching {
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

/** A session whose review has said to proceed. */
export interface Cleared extends Session, Watching {
  readonly gate: Gate;
  readonly review: Review;
  readonly hooks: HookRunner | null;
  /** Each origin's robots.txt, as it was just found. */
  readonly sites: readonly Site[];
}

export interface Tools {
  readonly job: PageJob;
  readonly reader: PageReader;
  readonly executor: Executor;
  close(): Promise<void>;
}

const SITEMAP_URLS_FOR_A_PILOT = 2000;

/** They last as long as the session, unless `close` is called before. @throws `NO_BROWSER` */
export async function openTools(
  { project, gate, closeLater }: Cleared,
  settings: Partial<PageJob>,
  workers = false,
): Promise<Tools> {
  const job = { ...jobOf(project), ...settings };
  const reader = new PageReader(job);
  const executor = workers
    ? await (await import('../crawl/executors/workers/coordinator.js')).workerExecutor(job, project, gate)
    : await localExecutor(job, gate, reader);
  let closed: Promise<void> | undefined;
  function close(): Promise<void> {
    closed ??= executor.close();
    return closed;
  }
  closeLater(close);
  return { job, reader, executor, close };
}

/** Where the rules have changed, what to save is the new robots.txt. */
export function alarmOverRules(obstacle: Obstacle, sites: readonly Site[]): Alarm {
  const site = sites.find(({ origin }) => obstacle.url?.startsWith(`${origin}/`));
  if (site && !isRead(site) && site.code === 'OBJECTED')
    return { ...obstacle, host: new URL(site.origin).host, saved: null, isOnRecord: true };
  return { ...obstacle, saved: site && isRead(site) && obstacle.condition === 'robots-changed' ? site.bytes : null };
}

const alarmOverUnread = (site: Site): (Alarm & Unwell)[] =>
  isRead(site) ? [] : [{ ...alarmOverRules(unreadObstacle(site), [site]), retryAt: site.retryAt }];

/** One pass over the sites, from the starts to a verdict. A pilot is a run with a sampling frontier and a small limit. */
export async function crawlSites(
  session: Cleared,
  store: PageStore,
  { job, reader, executor }: Tools,
  {
    mode,
    use,
    watched = (source) => source,
  }: { mode: 'pilot' | 'run'; use: CopyUse; watched?: (source: PageSource) => PageSource },
): Promise<Ending> {
  const { project, db, kept, gate, review, sites } = session;
  const { scope, pilot, graph, maxAgeMs } = project;
  const isPilot = mode === 'pilot';
  const maxPages = isPilot ? Math.min(pilot.pages + pilot.urls.length, scope.maxPages) : scope.maxPages;
  const ranges = await db.write(() => seed(store, project, isPilot ? sampleStarts(project) : graph.starts, maxPages));
  const baseline = await baselineOf(db, store.run, project);
  const rulesChange = watchRobots(project, review, async (site) => {
    await appendRobotsFile(project, site);
    await kept.keepRobots(site);
    await db.write(() =>
      appendEvent(db, store.run, { type: 'robots-changed', origin: site.origin, sha256: site.version.sha256 }),
    );
  });
  const isAllowed = async (url: string) =>
    (await gate.check(url)).code !== 'DISALLOWED' && !(await gate.usePolicy.refusalOf(new URL(url)).catch(() => null));

  const last = await db.read(() => latestRun(db, 'run'));
  // What paused a run may have come at any time in it.
  const changedBy =
    !last || last.state === 'accepted' ? 0 : (last.state === 'paused' && last.ended_at) || last.started_at;
  const expectedPages = baseline.accepted ? requestedPages(summaryOf(db, baseline.accepted.row).totals.pages) : 0;
  const run = isPilot ? null : store.run;
  const approvedHosts = review.approvedHosts.map(({ host }) => host);
  const downloads = await Downloads.open({ project, run: store.run, isPilot, gate, approvedHosts });
  session.closeLater(() => downloads?.close());
  const parts: CrawlParts = {
    ...session,
    signal: session.signal,
    expectedPages,
    store,
    baseline,
    mode,
    use,
    executor,
    downloads,
    ranges,
    maxPages,
    source: watched(new KeepingSource({ job, kept, reader, executor, isAllowed, changedBy, maxAgeMs, run })),
    sample: isPilot ? samplePages(store, project) : undefined,
    readSitemap: sitemapReader(store, project, gate, baseline, isPilot ? SITEMAP_URLS_FOR_A_PILOT : maxPages * 2 + 1),
    objections: await db.read(() => objections(db)),
    isOpen: openUrlsOf(project, sites),
    alarms: sites.flatMap(alarmOverUnread),
    async rulesAlarm(url, signal, revalidate) {
      const site = await siteOf(gate, new URL(url).origin, { signal, revalidate });
      if (!isRead(site)) return alarmOverUnread(site)[0] ?? null;
      const obstacle = await rulesChange(site);
      return obstacle && alarmOverRules(obstacle, [site]);
    },
    async recordObjection(objection) {
      // A refused robots.txt is on the store's record already, and has its own way to be lifted.
      if (objection.condition !== 'needs-review') await gate.policy.object(objection.host, objection.message);
      await db.write(() => recordObjection(db, objection));
    },
  };
  const crawl = await db.read(() => new Crawl(parts));
  const traffic: TrafficListener = {
    onRequest: (request) => crawl.noteRequest(request),
    onThrottled({ url, body }) {
      crawl.triageOf(new URL(url).host).throttling = body;
    },
  };
  const stops = [watchGate(gate, traffic), executor.watch?.(traffic)];
  return drive(session, crawl, { store, baseline, mode, maxPages, expectedPages, gate, executor, downloads }).finally(
    () => stops.map((stop) => stop?.()),
  );
}

interface Driving extends Pick<CrawlParts, 'store' | 'mode' | 'maxPages' | 'expectedPages' | 'downloads'> {
  readonly baseline: Baseline;
  readonly gate: Gate | null;
  readonly executor: Pick<Executor, 'waiting'>;
}

export async function drive(
  session: Session & Watching & Pick<Cleared, 'hooks'>,
  crawl: Crawl,
  { store, baseline, mode, gate, executor, downloads, ...limits }: Driving,
): Promise<Ending> {
  const { db, signal, onProgress } = session;
  const cutShort = (reason: string) =>
    db.write(() =>
      endRun(db, store.run, () => ({ state: mode === 'replay' ? 'abandoned' : 'interrupted', reasons: [reason] })),
    );
  const earlier = await db.read(() => objections(db));
  let thrown: { readonly error: unknown } | undefined;
  let lastReport: Promise<void> | undefined;
  async function report(now: Progress): Promise<void> {
    try {
      await onProgress?.({
        ...now,
        ...(downloads && { files: downloads.asked }),
        waiting: executor.waiting ?? crawl.hosts.waiting ?? now.waiting,
      });
    } catch (error) {
      thrown ??= { error };
      crawl.fail(error);
    }
  }
  const stopReporting =
    onProgress &&
    reportProgress(mode === 'pilot' ? mode : 'run', store, gate, { ...limits, graph: session.project.graph }, (now) => {
      lastReport = report(now);
    });
  try {
    await crawl.run().finally(stopReporting);
    await lastReport;
    if (thrown) throw thrown.error;
  } catch (error) {
    // With a full disk this fails too, and the run shows as interrupted all the same.
    await cutShort(String((error as Error)?.message ?? error)).catch(() => {});
    throw error;
  }
  const parts = { ...session, store, baseline };
  const { stopped } = crawl.hosts;
  const isWhole = mode === 'run' && !signal?.aborted;
  const alarm =
    crawl.alarm ??
    (await db.read(
      () =>
        alarmOverHosts(parts, stopped, earlier) ??
        (isWhole ? (alarmOverUse(parts) ?? alarmOverLimits(parts, crawl.isAtLimit)) : null),
    ));
  if (alarm) {
    const ending = await pauseFor(parts, alarm);
    // The pause now stands for its objection, which ends when a person resumes. Any other outlasts that.
    const { host } = alarm;
    if (host && !earlier.some((held) => held.host === host)) await db.write(() => forgetObjection(db, host));
    return ending;
  }
  if (!signal?.aborted) return finish(parts, stopped);
  return { run: await cutShort('It was stopped.'), pause: null };
}
