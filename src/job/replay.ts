import { baselineOf } from '../crawl/baseline.js';
import { Crawl } from '../crawl/engine.js';
import { Downloads } from '../crawl/files/downloads.js';
import { HookRunner } from '../crawl/read/hooks.js';
import { PageReader } from '../crawl/read/reader.js';
import type { SitemapReader } from '../crawl/sitemaps.js';
import { KeepingSource, type PageSource } from '../crawl/source.js';
import { seed } from '../crawl/starts.js';
import { storedRules } from '../crawl/stored-rules.js';
import { type EarlierPage, EarlierRun, wasReadFrom } from '../db/earlier.js';
import { FRESH_MS } from '../db/kept.js';
import type { PageStore } from '../db/page-store.js';
import { prune } from '../db/retention.js';
import { latestRun, type RunRow, remember } from '../db/runs.js';
import { finishSitemap, sitemapsOf } from '../db/sitemaps.js';
import { pageNumbered } from '../db/working-pages.js';
import { MayfetchError } from '../errors/error.js';
import { warnOfUnknownOptions } from '../errors/unknown-options.js';
import { type Cause, kindOf } from '../model/causes.js';
import { ruleText } from '../model/failure.js';
import { isRight, jobOf, unread, type Visit } from '../model/page.js';
import { isUnfinished, type PageState, type RunSummary } from '../model/run.js';
import { type ProjectSource, projectFrom } from '../project/load.js';
import { followUp } from '../results/follow-up.js';
import { knownRefusals } from '../review/known-refusals.js';
import { drive } from './crawling.js';
import { openPageStore } from './resume.js';
import { type Session, withSession } from './session.js';
import type { StepOptions } from './steps.js';

export type ReplayOptions = Pick<StepOptions, 'signal' | 'onProgress'>;

/** These came of the project, and not of what the site sent, so today's may make something else of the page. */
const NOT_THE_SITES: readonly Cause[] = [
  'hook-failed',
  'excluded',
  'out-of-scope',
  'repeat',
  'redirect',
  'other-type',
  'same-page',
];

/** Whether other selectors might make something else of a page. */
function isWorthRereading({ cause, status }: EarlierPage): boolean {
  if (cause === 'range-end') return status === 200;
  if (cause === 'leaves-scope') return false;
  return cause === null || NOT_THE_SITES.includes(cause) || kindOf(cause) === 'layout';
}

/** Makes the last run again from its kept pages, with today's selectors and no request. Rejects with NOTHING_TO_REPLAY. */
export async function replay(source?: ProjectSource, options: ReplayOptions = {}): Promise<RunSummary> {
  warnOfUnknownOptions(options, ['signal', 'onProgress'], 'replay');
  const project = await projectFrom(source);
  const hooks = await HookRunner.load(project);
  return withSession(project, async (session) => {
    const { db, kept } = session;
    const last = await replayable(session);
    const source = await EarlierRun.open(db, last, project);
    const store = await openPageStore(session, { kind: 'run', reviewId: last.review_id, replayOf: last.id });
    const { maxPages } = project.scope;
    const ranges = await db.write(() => seed(store, project, project.graph.starts, maxPages));
    const downloads = await Downloads.open({ project, run: store.run, isPilot: false, gate: null, approvedHosts: [] });
    session.closeLater(() => downloads?.close());
    const driving = {
      store,
      downloads,
      baseline: await baselineOf(db, store.run, project),
      mode: 'replay' as const,
      maxPages,
      expectedPages: 0,
      executor: { capacity: 16, waiting: null },
    };
    const crawl = new Crawl({
      ...driving,
      project,
      hooks,
      ranges,
      use: 'any',
      signal: options.signal,
      source: pagesOf(session, store, source),
      readSitemap: sitemapsIn(store, source),
      rulesAlarm: async () => null,
      recordObjection: async () => {},
      objections: [],
      alarms: [],
    });
    const { run } = await drive({ ...session, ...options, hooks }, crawl, { ...driving, gate: null });
    const { warnings } = await followUp({ ...session, signal: options.signal }, { run, pause: null });
    if (run.state === 'accepted') await prune(project, db, kept);
    return warnings.length > 0 ? { ...run, warnings: [...(run.warnings ?? []), ...warnings] } : run;
  });
}

async function replayable({ db, kept }: Session): Promise<RunRow> {
  const last = await db.read(() => latestRun(db, 'run'));
  const refuse = (message: string) => new MayfetchError('NOTHING_TO_REPLAY', message);
  if (!last) throw refuse('There is no run to replay yet. Start one with mayfetch run.');
  if (isUnfinished(last))
    throw refuse(
      `Run ${last.id} is not finished. mayfetch run resumes it, and reads its pages again if the selectors have changed.`,
    );
  if (kept.warning) throw refuse(kept.warning);
  if (last.pruned_at !== null || kept.isEmpty)
    throw refuse(`No page of run ${last.id} is kept. With keepPages on, the next mayfetch run keeps them.`);
  return last;
}

/** The source's page at a key: of this type or, failing that, of any. */
function pageIn(source: EarlierRun, key: string, type: string): EarlierPage | undefined {
  const pages = source.pagesAt(key).filter((page) => page.key === key && page.state !== 'unseen');
  return pages.find((page) => page.type === type) ?? pages.find(({ copy }) => copy !== null) ?? pages[0];
}

function pagesOf({ project, db, kept }: Session, { keyOf }: PageStore, source: EarlierRun): PageSource {
  // The source may have used copies that its pilot had just fetched.
  const since = source.row.started_at - FRESH_MS;
  const job = jobOf(project);
  const reader = new PageReader(job);
  const rulesOf = storedRules(project, kept);
  const refusalOf = knownRefusals(project, kept);
  const isAllowed = async (url: string) => ((await rulesOf(url))?.isAllowed(url) ?? true) && !(await refusalOf(url));
  const missing: Visit = { outcome: unread('failed', 'no-copy'), copy: null };
  const copies = new KeepingSource({
    job,
    kept,
    reader,
    isAllowed,
    run: source.id,
    executor: { visit: async () => missing },
  });

  /** Where a page's redirects ended in the source. Each gave way to the next page that the run knew. */
  function endOf(key: string, type: string): string {
    const keys = new Set([key]);
    for (const each of keys) {
      const page = pageIn(source, each, type);
      if (page?.cause === 'redirect' && page.evidence) keys.add(keyOf(page.evidence));
    }
    return [...keys].at(-1) as string;
  }

  return {
    async get({ key, url, type }, asking) {
      const rule = (await rulesOf(url))?.explain(url);
      if (rule?.rule && !rule.allowed) {
        await kept.drop(key);
        return { outcome: unread('skipped', 'disallowed', ruleText(rule.rule)), copy: null };
      }
      const refusal = await refusalOf(url);
      if (refusal) {
        await kept.drop(key);
        return { outcome: unread('skipped', 'use-refused', refusal), copy: null };
      }
      const was = await db.read(() => pageIn(source, key, type));
      // The source never got to it.
      if (was?.state === 'queued') return { outcome: unread('skipped', 'no-copy'), copy: null };
      const { doubt = null, isDiverted } = was ?? {};
      if (was?.cause && !isWorthRereading(was)) {
        const outcome = { ...unread(was.state as PageState, was.cause, was.evidence, was.status), isDiverted };
        return { outcome, copy: null, settled: { doubt, isConfirmed: was.isConfirmed } };
      }
      const all = await kept.copiesOf(await db.read(() => endOf(key, type)));
      const same = all.find(({ digest }) => was && wasReadFrom(was, digest));
      // A try or a pilot may have replaced it since. One from an earlier night is not this run's page.
      const copy =
        same ?? all.find(({ head, run }) => head.fetchedAt >= (run === source.id ? since : source.row.started_at));
      if (!copy || !(await copies.mayUse(copy, url))) return missing;
      const fetchedAt = (same && was?.fetchedAt) || copy.head.fetchedAt;
      const visit = (await copies.read(copy, { ...copy.head, fetchedAt }, type, asking)) ?? missing;
      const outcome =
        was?.cause === 'redirect' && isRight(visit.outcome)
          ? { ...visit.outcome, status: was.status, isDiverted }
          : visit.outcome;
      return { ...visit, outcome, settled: { doubt, isConfirmed: true } };
    },
  };
}

/** A sitemap lists what it listed for the source. Where several passed rows on, it has the pages that were passed its own. */
function sitemapsIn(store: PageStore, source: EarlierRun): SitemapReader {
  const { db } = store;
  return async ({ id, type, passes, parent }) => {
    await db.write(() => {
      const from = parent === null ? null : pageNumbered(db, parent);
      const fromThere = new Map((from && source.page(from)?.links)?.map((link) => [link[0], link]));
      const listed: { url: string; foundOn: string | undefined; isOwn: boolean }[] = [];
      for (const page of source.each()) {
        const ofPage = from ? [fromThere.get(page.address) ?? []] : page.startLinks;
        const links =
          page.type === type ? ofPage.filter(([, kind, , unseenSince]) => kind === 'sitemap' && !unseenSince) : [];
        const isOwn = links.some(([, , row]) => JSON.stringify(row) === JSON.stringify(passes));
        if (links.length > 0) listed.push({ url: page.url, foundOn: page.foundOn ?? undefined, isOwn });
      }
      for (const { url, foundOn } of listed.some(({ isOwn }) => isOwn) ? listed.filter(({ isOwn }) => isOwn) : listed)
        store.add({ url, type, passes, foundOn, kind: 'sitemap' }, from);
      const earlier = sitemapsOf(db, source.id);
      const unread = earlier.some(({ isRead }) => !isRead)
        ? [{ url: null, text: `Run ${source.id} had not read every sitemap.` }]
        : [];
      remember(db, store.run, { redirectedSitemaps: source.memory.redirectedSitemaps ?? {} });
      finishSitemap(db, {
        id,
        problems: [...earlier.flatMap(({ problems }) => problems), ...unread],
        files: earlier.flatMap(({ files }) => files),
      });
    });
    return { objections: [], outage: null };
  };
}
