import { LRUCache } from 'lru-cache';
import { parseRobots } from '../robots/parse.js';
import { accessReviewOf } from './access-review.js';
import { assertPublic } from './addresses.js';
import type { Context } from './context.js';
import { fileNotes } from './file-notes.js';
import type { Permits } from './permits.js';
import { Refusal, timeText } from './refusal.js';
import { RobotsDownloads, type StoredRobots } from './robots-download.js';
import { type Copy, DAY_MS, settledUntil } from './robots-entry.js';
import type { RobotsVersion, SiteRules } from './types.js';
import { untilAborted } from './waiting.js';

/** The store is consulted this often, so a change that any process finds soon binds them all. */
export const TRUSTED_MS = 1000;
const MAX_HELD_BYTES = 32 * 2 ** 20;
const BYTES_FOR_EACH_ORIGIN = 4096;

interface Held {
  readonly stored: StoredRobots;
  /** Null where there are no rules to go by. */
  readonly site: SiteRules | null;
  /** The last rules that there were, to tell a change by. */
  readonly lastSite: SiteRules | null;
  readonly loadedAt: number;
  readonly trustedUntil: number;
}

function isTrusted({ loadedAt, trustedUntil }: Held): boolean {
  const now = Date.now();
  return now >= loadedAt && now < trustedUntil;
}

export interface RulesRequest {
  /** Whether the origin must have a public address. */
  readonly guarded: boolean;
  readonly signal?: AbortSignal | null | undefined;
  readonly revalidate?: boolean | undefined;
  /** The address was judged a moment ago. The connection judges it again in any case. */
  readonly isJudged?: boolean;
}

/** Each origin's parsed rules, over the files in the store. */
export class RobotsCache {
  readonly #context: Context;
  readonly #downloads: RobotsDownloads;
  readonly #loading = new Map<string, Promise<Held>>();
  readonly #held = new LRUCache<string, Held>({
    maxSize: MAX_HELD_BYTES,
    sizeCalculation: ({ stored }) => BYTES_FOR_EACH_ORIGIN + stored.bytes.length * 3,
  });

  constructor(context: Context, permits: Permits) {
    this.#context = context;
    this.#downloads = new RobotsDownloads(context, permits);
  }

  /** @throws a `Refusal` where there are no rules to go by. */
  async rulesFor(url: URL, { guarded, signal, revalidate = false, isJudged }: RulesRequest): Promise<SiteRules> {
    this.#context.closed.throwIfAborted();
    if (guarded && !isJudged) await untilAborted(assertPublic(url, this.#context.settings), signal);
    let held = this.#held.get(url.origin);
    if (revalidate || !held || !isTrusted(held)) {
      const key = `${url.origin} ${revalidate}`;
      const loading =
        this.#loading.get(key) ?? this.#load(url, guarded, revalidate).finally(() => this.#loading.delete(key));
      this.#loading.set(key, loading);
      held = await untilAborted(loading, signal, this.#context.closed);
    }
    if (held.site) return held.site;
    throw refusalFor(url, held.stored);
  }

  async #load(url: URL, guarded: boolean, revalidate: boolean): Promise<Held> {
    const { origin } = url;
    const { store, settings } = this.#context;
    const before = this.#held.get(origin);
    const stored = await this.#downloads.settled(url, guarded, revalidate, before?.stored);
    const { entry, now } = stored;
    const { copy, failure } = entry;

    const isUsable =
      copy !== null &&
      (!failure || (settings.useStaleRobots && now < copy.expiresAt + DAY_MS)) &&
      (copy.kind !== 'refused' || (await accessReviewOf(store, origin)) !== undefined);
    const site = isUsable ? this.#siteRules(origin, copy, stored, before?.lastSite) : null;
    const loadedAt = Date.now();
    const trustedUntil = loadedAt + Math.min(TRUSTED_MS, settledUntil(entry) - now);
    const held = { stored, site, lastSite: site ?? before?.lastSite ?? null, loadedAt, trustedUntil };
    this.#held.set(origin, held);
    return held;
  }

  #siteRules(
    origin: string,
    copy: Copy,
    { bytes, entry }: StoredRobots,
    last: SiteRules | null | undefined,
  ): SiteRules {
    const { url, status, sha256 } = copy;
    const version: RobotsVersion = { url, status, sha256, retrievedAt: new Date(copy.retrievedAt) };
    const isSame = last?.version.sha256 === sha256;
    if (last && !isSame) this.#context.emit('robotsChange', () => ({ origin, before: last.version, after: version }));
    if (isSame && last.version.retrievedAt.getTime() === copy.retrievedAt && !entry.failure) return last;

    const robots = isSame ? last.robots : parseRobots(bytes);
    const notes = [
      url !== `${origin}/robots.txt` && `Redirected to ${url}.`,
      copy.kind === 'missing' && `There is no robots.txt (${status}), so no rules apply. That is not permission.`,
      copy.kind === 'refused' &&
        `Access to robots.txt is refused (${status}). An access review is recorded, so no rules apply.`,
      entry.failure && `robots.txt is unreachable, so the copy of ${timeText(copy.retrievedAt)} is in use.`,
    ].filter((note) => typeof note === 'string');
    const rules = robots.forAgent(this.#context.identity.token);
    return { origin, version, bytes, robots, rules, notes: [...notes, ...fileNotes(bytes, robots)] };
  }
}

function refusalFor(url: URL, { entry: { copy, failure } }: StoredRobots): Refusal {
  const source = `${url.origin}/robots.txt`;
  const { url: last = source, status = null } = failure ?? copy ?? {};
  const subject = last === source ? source : `${source} (redirected to ${last})`;
  if (failure) {
    const { reason, retryAt } = failure;
    const message = `${subject} is unreachable: ${reason}. Fetch nothing there for now, and ask again after ${timeText(retryAt)}.`;
    return new Refusal('ROBOTS_UNREACHABLE', url, message, { status, retryAt });
  }
  const how = copy?.challenge ? `met a challenge (${status}). ${copy.challenge}` : `was refused (${status}).`;
  const message = `Access to ${subject} ${how} Unlike a missing file, that may mean the site turns crawlers away: review its terms or ask its owner, then record that with mayfetch hosts review ${url.origin} --note "…".`;
  return new Refusal('ACCESS_REVIEW', url, message, { status });
}
