// Puts a crawl together, and sees it to its end.

import { sitemapReader } from '../crawl/discovery.js';
import { type Ending, finish, pauseFor, pausingAlarm } from '../crawl/ending.js';
import { Crawl, type CrawlParts } from '../crawl/engine.js';
import { localExecutor, watchGate } from '../crawl/executors/local.js';
import type { Executor, TrafficListener } from '../crawl/executors/types.js';
import { everyPage } from '../crawl/frontier.js';
import { type Progress, reportProgress } from '../crawl/progress.js';
import type { HookRunner } from '../crawl/read/hooks.js';
import { PageReader } from '../crawl/read/reader.js';
import { samplePages, sampleStarts } from '../crawl/sample.js';
import { type CopyUse, KeepingSource, type PageSource } from '../crawl/source.js';
import { seed } from '../crawl/starts.js';
import type { Alarm } from '../crawl/triage/alarms.js';
import { forgetObjection, objections } from '../db/between-runs.js';
import { appendEvent } from '../db/journal.js';
import type { PageQueue } from '../db/queue.js';
import { rekey } from '../db/rekey.js';
import { appendRobotsFile } from '../db/reviews.js';
import { acceptedBefore, endRun, latestRun, summaryOf } from '../db/runs.js';
import type { Gate } from '../gate/types.js';
import { jobOf, type PageJob } from '../model/page.js';
import type { Obstacle, Review } from '../model/review.js';
import { requestedPages } from '../model/run.js';
import { unreadObstacle, watchRobots } from '../review/recheck.js';
import { isRead, type Site, siteOf } from '../review/sites.js';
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
    ? await (await import('../crawl/executors/workers/owner.js')).workerExecutor(job, project, gate)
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
  const site =
    obstacle.condition === 'robots-changed' && sites.find(({ origin }) => obstacle.url?.startsWith(`${origin}/`));
  return { ...obstacle, saved: site && isRead(site) ? site.bytes : null };
}

/** One pass over the sites, from the starts to a verdict. A pilot is a run with a sampling frontier and a small limit. */
export async function crawlSites(
  session: Cleared,
  queue: PageQueue,
  { job, reader, executor }: Tools,
  {
    mode,
    use,
    watched = (source) => source,
  }: { mode: 'pilot' | 'run'; use: CopyUse; watched?: (source: PageSource) => PageSource },
): Promise<Ending> {
  const { project, db, kept, gate, review, sites } = session;
  const { scope, pilot, graph } = project;
  const isPilot = mode === 'pilot';
  const maxPages = isPilot ? Math.min(pilot.pages + pilot.urls.length, scope.maxPages) : scope.maxPages;
  const ranges = await db.write(() => seed(queue, project, isPilot ? sampleStarts(project) : graph.starts, maxPages));
  const [baseline, accepted] = await db.write(() =>
    [latestRun(db, 'pilot', 'passed'), acceptedBefore(db)].map((row) => {
      if (!row || isPilot) return null;
      rekey(db, row.id, project);
      return summaryOf(db, row);
    }),
  );
  const rulesChange = watchRobots(project, review, async (site) => {
    await appendRobotsFile(project, site);
    await kept.keepRobots(site);
    await db.write(() =>
      appendEvent(db, queue.run, { type: 'robots-changed', origin: site.origin, sha256: site.version.sha256 }),
    );
  });
  const isAllowed = async (url: string) => (await gate.check(url)).code !== 'DISALLOWED';

  const last = await db.read(() => latestRun(db, 'run'));
  const changedBy = last && last.state !== 'accepted' ? last.started_at : 0;
  const expectedPages = accepted ? requestedPages(accepted.totals.pages) : 0;
  const crawl = new Crawl({
    expectedPages,
    project,
    queue,
    kept,
    mode,
    use,
    executor,
    ranges,
    maxPages,
    hooks: session.hooks,
    signal: session.signal,
    source: watched(
      new KeepingSource({ job, kept, reader, executor, isAllowed, changedBy, run: isPilot ? null : queue.run }),
    ),
    frontier: isPilot ? samplePages(queue, project) : everyPage(queue),
    accepted: accepted?.id ?? null,
    pilot: baseline ? { id: baseline.id, latencyMs: baseline.totals.medianLatencyMs } : null,
    readSitemap: sitemapReader(queue, project, gate, isPilot ? SITEMAP_URLS_FOR_A_PILOT : maxPages * 2),
    objections: await db.read(() => objections(db)),
    alarms: sites.flatMap((site) =>
      isRead(site) ? [] : { ...alarmOverRules(unreadObstacle(site), []), retryAt: site.retryAt },
    ),
    async rulesAlarm(url, signal, revalidate) {
      const site = await siteOf(gate, new URL(url).origin, { signal, revalidate });
      if (!isRead(site)) return { ...alarmOverRules(unreadObstacle(site), []), retryAt: site.retryAt };
      const obstacle = await rulesChange(site);
      return obstacle && alarmOverRules(obstacle, [site]);
    },
  });
  const traffic: TrafficListener = {
    onRequest: (request) => crawl.noteRequest(request),
    onThrottled({ url, body }) {
      crawl.triageOf(new URL(url).host).throttling = body;
    },
  };
  const stops = [watchGate(gate, traffic), executor.watch?.(traffic)];
  return drive(session, crawl, { queue, mode, maxPages, expectedPages, gate, executor }).finally(() =>
    stops.map((stop) => stop?.()),
  );
}

interface Driving extends Pick<CrawlParts, 'queue' | 'mode' | 'maxPages'> {
  readonly expectedPages: number;
  readonly gate: Gate | null;
  readonly executor: Pick<Executor, 'waiting'>;
}

export async function drive(
  session: Session & Watching & Pick<Cleared, 'hooks'>,
  crawl: Crawl,
  { queue, mode, gate, executor, ...limits }: Driving,
): Promise<Ending> {
  const { db, signal, onProgress } = session;
  const cutShort = (reason: string) =>
    db.write(() => endRun(db, queue.run, () => [mode === 'replay' ? 'abandoned' : 'interrupted', [reason]]));
  const earlier = await db.read(() => objections(db));
  let thrown: { readonly error: unknown } | undefined;
  let lastReport: Promise<void> | undefined;
  async function report(now: Progress): Promise<void> {
    try {
      await onProgress?.({ ...now, waiting: executor.waiting ?? crawl.hosts.waiting ?? now.waiting });
    } catch (error) {
      thrown ??= { error };
      crawl.fail(error);
    }
  }
  const stopReporting =
    onProgress &&
    reportProgress(mode === 'pilot' ? mode : 'run', queue, gate, limits, (now) => {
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
  const parts = { ...session, queue };
  const { stopped } = crawl.hosts;
  const alarm = crawl.alarm ?? (await pausingAlarm(parts, stopped, earlier));
  if (alarm) {
    const ending = await pauseFor(parts, alarm);
    // The objection that a pause is for ends when its owner resumes. Any other outlasts that.
    for (const [host, each] of stopped)
      if (each === alarm && !earlier.some((held) => held.host === host))
        await db.write(() => forgetObjection(db, host));
    return ending;
  }
  if (!signal?.aborted) return finish(parts, stopped);
  return { run: await cutShort('It was stopped.'), pause: null };
}
