import { createHash } from 'node:crypto';
import CachePolicy from 'http-cache-semantics';
import type { HeaderFields } from './hop.js';
import type { Retrieval } from './retrieve-robots.js';

export const ROBOTS_PREFIX = 'robots:';

const MINUTE = 60_000;
export const DAY_MS = 1440 * MINUTE;
const DEFAULT_LIFETIME_MS = 60 * MINUTE;
const VERSIONS_KEPT = 20;

/** An answer in doubt is asked for again this soon, since the site may have mended it. */
const DOUBTED_LIFETIME_MS = 10 * MINUTE;
/** Requests in a row that follow an answer at once, so that a site which never answers alike is not asked for ever. */
const MAX_FOLLOW_UPS = 2;

/** Names a file, which is stored apart, under its hash. */
export interface Version {
  readonly url: string;
  readonly status: number;
  readonly sha256: string;
  readonly retrievedAt: number;
}

export interface RobotsFile extends Version {
  readonly bytes: Uint8Array;
}

/** Why an answer is no well-formed robots.txt. */
export type Flaw = 'missing' | 'refused' | 'page' | 'no-rules' | 'cut';

/** An answer that is not believed yet. */
export interface Doubt {
  /** Its fingerprint, by which a repeat is known. */
  readonly answer: string;
  /** Null for a well-formed file that allows more. */
  readonly flaw: Flaw | null;
  /** When the site began to give it. */
  readonly since: number;
  /** It has come again a day later. That may be a second slip, so it takes one more request. */
  readonly isDue?: true;
}

/** The last answer that an origin gave. */
export interface Copy extends Version {
  readonly kind: 'rules' | 'missing' | 'refused';
  /** For one that is `refused` by a challenge and not by its status: the evidence. */
  readonly challenge?: string;
  readonly expiresAt: number;
  /** The headers that make the next request conditional. */
  readonly validators: Readonly<Record<string, string>>;
}

/** What the store knows of one origin's robots.txt, for one token. */
export interface RobotsEntry {
  readonly copy: Copy | null;
  /** The failed attempts since that copy. */
  readonly failure:
    | (Omit<Retrieval & { kind: 'unreachable' }, 'kind'> & {
        readonly count: number;
        readonly at?: number;
        /** When the first failure since the last answer came. */
        readonly since?: number;
      })
    | null;
  /** Each version when it was first seen, the latest last. */
  readonly versions: readonly Pick<Copy, 'sha256' | 'status' | 'retrievedAt'>[];
  /** Set while the gate goes by something other than `copy`. See `Belief`. */
  readonly unconfirmed?: { readonly doubt: Doubt; readonly inForce: Version; readonly known: Version } | undefined;
  /** Set while the next request is due at once: how many in a row have been. */
  readonly followUps?: number | undefined;
}

export const NO_ENTRY: RobotsEntry = { copy: null, failure: null, versions: [] };

export const sha256Of = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

/** Until when the entry answers without a request: with rules or, during a back-off, with a refusal. */
export const settledUntil = ({ copy, failure }: RobotsEntry): number => failure?.retryAt ?? copy?.expiresAt ?? 0;

/** An outage that nobody has met for an hour is taken to have ended, so the next one starts at the shortest back-off. */
export const failuresInARow = ({ failure }: RobotsEntry, now: number): number =>
  failure && now < failure.retryAt + 60 * MINUTE ? failure.count : 0;

/** What the site allows, within a minute and the RFC's 24 hours (2.4). */
function lifetimeMs(headers: HeaderFields): number {
  if (!/max-age|no-cache|no-store/i.test(headers['cache-control'] ?? '') && !('expires' in headers))
    return DEFAULT_LIFETIME_MS;
  const policy = new CachePolicy({ headers: {} }, { status: 200, headers }, { shared: false });
  return Math.min(Math.max((policy.maxAge() - policy.age()) * 1000 || 0, MINUTE), DAY_MS);
}

export function afterRetrieval(entry: RobotsEntry, retrieval: Retrieval, now: number): RobotsEntry {
  if (retrieval.kind === 'unreachable') {
    const { url, status, reason } = retrieval;
    const retryAt = now + retrieval.retryAt - Date.now();
    const [count, since] = [failuresInARow(entry, now) + 1, entry.failure?.since ?? now];
    return { ...entry, failure: { url, status, reason, retryAt, at: now, count, since } };
  }
  const { kind, url, status, headers, challenge } = retrieval;
  if (kind === 'unchanged') {
    // A 304 need not repeat the lifetime.
    const { copy } = entry;
    const lifetime = 'cache-control' in headers || !copy ? lifetimeMs(headers) : copy.expiresAt - copy.retrievedAt;
    return { ...entry, failure: null, copy: copy && { ...copy, retrievedAt: now, expiresAt: now + lifetime } };
  }

  const sha256 = sha256Of(retrieval.kind === 'rules' ? retrieval.bytes : new Uint8Array());
  const etag = headers.etag;
  const modified = headers['last-modified'];
  const validators =
    kind === 'rules'
      ? { ...(etag && { 'if-none-match': etag }), ...(modified && { 'if-modified-since': modified }) }
      : {};
  const expiresAt = now + (kind === 'refused' ? MINUTE : lifetimeMs(headers));
  const latest = entry.versions.at(-1);
  const isNew = latest?.sha256 !== sha256 || latest.status !== status;
  return {
    ...entry,
    copy: { kind, url, status, ...(challenge && { challenge }), sha256, retrievedAt: now, expiresAt, validators },
    failure: null,
    versions: isNew
      ? [...entry.versions.slice(1 - VERSIONS_KEPT), { sha256, status, retrievedAt: now }]
      : entry.versions,
  };
}

/** An entry with a new copy, once that has been judged. */
export function afterJudgement(
  entry: RobotsEntry,
  copy: Copy,
  unconfirmed: RobotsEntry['unconfirmed'],
  asksAgain: boolean,
): RobotsEntry {
  const followUps = asksAgain && (entry.followUps ?? 0) < MAX_FOLLOW_UPS ? (entry.followUps ?? 0) + 1 : undefined;
  if (!asksAgain && !unconfirmed) return { ...entry, unconfirmed, followUps };
  const expiresAt = followUps ? 0 : Math.min(copy.expiresAt, copy.retrievedAt + DOUBTED_LIFETIME_MS);
  // A body that was cut on its way has the whole file's validators, so a 304 would confirm nothing.
  return { ...entry, copy: { ...copy, expiresAt, validators: {} }, unconfirmed, followUps };
}
