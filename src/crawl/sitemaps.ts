import type { Lead, PageStore } from '../db/page-store.js';
import { remember } from '../db/runs.js';
import { finishSitemap, type RunSitemap } from '../db/sitemaps.js';
import { pageNumbered } from '../db/working-pages.js';
import type { ErrorCode } from '../errors/codes.js';
import { isNoAnswer } from '../errors/codes.js';
import { noting } from '../gate/noting.js';
import type { Gate } from '../gate/types.js';
import { isTemporary } from '../model/causes.js';
import { ruleText } from '../model/failure.js';
import { causeOfStatus } from '../model/status.js';
import { isInScope } from '../project/scope.js';
import type { Project } from '../project/types.js';
import { objectorOf } from '../review/probe-urls.js';
import { hashOf } from '../text/hash.js';
import type { Baseline } from './baseline.js';
import type { Alarm } from './health/alarms.js';

const BATCH = 500;
const MAX_DISALLOWED = 50_000;
const DAY_MS = 86_400_000;
const OBJECTIONS = { CHALLENGE: 'challenge', REFUSED: 'forbidden', ACCESS_REVIEW: 'needs-review' } as const;
const NOT_NOW: readonly ErrorCode[] = ['ROBOTS_UNREACHABLE', 'PAUSED'];
/** A script that dies answers with nothing, which is no evidence that a sitemap's pages have gone. */
const BLANK = { code: 'NOT_A_SITEMAP', reason: 'It is blank.' } as const;

export interface Discovery {
  /** From hosts that object. */
  readonly objections: readonly Alarm[];
  /** Nothing was listed, for a transient cause. The sitemap is still to be read. */
  readonly outage: Alarm | null;
  /** It lists more pages than the run may read, so it too is still to be read if the limit is raised. */
  readonly isCut?: true;
}

/** Queues the pages that a sitemap lists. With `files`, it reads only those of its files, for a second time. */
export type SitemapReader = (
  sitemap: RunSitemap,
  files: readonly string[] | null,
  signal: AbortSignal,
) => Promise<Discovery>;

/** A page may change again on the day that its `lastmod` names, so a recent date gives another signal than it will later. */
function signalOf(lastmod: Date | null): number | undefined {
  const time = lastmod?.getTime();
  return time === undefined ? undefined : hashOf(`${time} ${time % DAY_MS === 0 && Date.now() - time < 1.5 * DAY_MS}`);
}

/** In this form, what one sitemap adds to a run's memory is merged with what others have. */
const setOf = (urls: readonly string[]): Record<string, true> => Object.fromEntries(urls.map((url) => [url, true]));

/** No more than `limit` pages are taken from a sitemap. */
export function sitemapReader(
  store: PageStore,
  { scope }: Project,
  gate: Gate,
  { accepted }: Baseline,
  limit: number,
): SitemapReader {
  const { db } = store;
  return async (source, only, signal) => {
    const { sitemapUrls } = await import('../sitemap/index.js');
    const {
      sitemap: { urls, ...filters },
      type,
      passes,
    } = source;
    const parent = source.parent === null ? null : await db.read(() => pageNumbered(db, source.parent as number));
    const noted = noting(gate);
    const batch: Lead[] = [];
    async function flush(): Promise<void> {
      const leads: Lead[] = [];
      // A rule is named as it is for a link, so that all the URLs under it are told together.
      for (const lead of batch.splice(0)) {
        const verdict = lead.skipped && (await gate.check(lead.url));
        const rule = verdict && 'rule' in verdict && verdict.rule;
        leads.push(rule ? { ...lead, skipped: ['disallowed', ruleText(rule)] } : lead);
      }
      await db.write(() => leads.map((lead) => store.add(lead, parent)));
    }
    const listing = sitemapUrls(noted, only ?? (urls.length > 0 ? urls : scope.origins), {
      ...filters,
      signal,
      onNotice({ kind, url, sitemap: foundOn, reason }) {
        if (kind !== 'disallowed' || !url || batch.length >= MAX_DISALLOWED) return;
        batch.push({ url, type, passes, kind: 'sitemap', foundOn, skipped: ['disallowed', reason] });
      },
    });
    let listed = 0;
    for await (const { url, lastmod, sitemap: foundOn } of listing) {
      if (!isInScope(scope, new URL(url))) continue;
      if (batch.push({ url, type, passes, kind: 'sitemap', foundOn, signal: signalOf(lastmod) }) >= BATCH)
        await flush();
      if (++listed >= limit) break;
    }
    await flush();
    signal.throwIfAborted();
    if (listed >= limit) return { objections: [], outage: null, isCut: true };

    const problems = listing.summary.files.flatMap(({ url, isBlank, problem }) => {
      const fault = isBlank ? BLANK : problem;
      return fault ? { url, code: fault.code, text: `The sitemap ${url} was not read whole: ${fault.reason}` } : [];
    });
    const objections = problems.flatMap(({ url, code, text }): Alarm[] => {
      const condition = OBJECTIONS[code as keyof typeof OBJECTIONS];
      const message = `${text} The site may object to this job. Ask its owner before you go on.`;
      return condition ? [{ condition, message, url: objectorOf(scope, noted, url), saved: null }] : [];
    });
    const mayPass = ({ url, code }: (typeof problems)[number]): boolean =>
      NOT_NOW.includes(code) || isNoAnswer(code) || isTemporary(causeOfStatus(noted.answers.get(url)?.status ?? 200));
    const transient = problems.find(
      (problem) => mayPass(problem) && ((listed === 0 && !only) || NOT_NOW.includes(problem.code)),
    );
    const outage: Alarm | null = transient
      ? { condition: 'site-unavailable', message: transient.text, url: transient.url, saved: null }
      : null;
    if (objections.length > 0 || outage) return { objections, outage };

    const files = listing.summary.files.map(({ url }) => url);
    const indexes = only ? [] : listing.summary.files.flatMap(({ url, isIndex }) => (isIndex ? url : []));
    const redirected = files.filter(
      (url) => (noted.answers.get(url)?.url || url) !== url && (!accepted || accepted.memory.redirectedSitemaps?.[url]),
    );
    await db.write(() => {
      remember(db, store.run, { redirectedSitemaps: setOf(redirected), sitemapIndexes: setOf(indexes) });
      finishSitemap(db, {
        id: source.id,
        files: [...new Set([...source.files, ...files])],
        problems: [
          ...source.problems.filter(({ url }) => only && !files.includes(url ?? '')),
          ...problems.map(({ url, text }) => ({ url, text })),
        ],
      });
    });
    return { objections, outage };
  };
}
