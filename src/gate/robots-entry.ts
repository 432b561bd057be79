import { createHash } from 'node:crypto';
import CachePolicy from 'http-cache-semantics';
import type { HeaderFields } from './hop.js';
import type { Retrieval } from './retrieve-robots.js';

export const ROBOTS_PREFIX = 'robots:';

const MINUTE = 60_000;
export const DAY_MS = 1440 * MINUTE;
const DEFAULT_LIFETIME_MS = 60 * MINUTE;
const VERSIONS_KEPT = 20;

/** The last answer that an origin gave. The file itself is stored apart, under its hash. */
export interface Copy {
  readonly kind: 'rules' | 'missing' | 'refused';
  readonly url: string;
  readonly status: number;
  /** For one that is `refused` by a challenge and not by its status: the evidence. */
  readonly challenge?: string;
  readonly sha256: string;
  readonly retrievedAt: number;
  readonly expiresAt: number;
  /** The headers that make the next request conditional. */
  readonly validators: Readonly<Record<string, string>>;
}

/** What the store knows of one origin's robots.txt, for one token. */
export interface RobotsEntry {
  readonly copy: Copy | null;
  /** The failed attempts since that copy. */
  readonly failure:
    | (Omit<Retrieval & { kind: 'unreachable' }, 'kind'> & { readonly count: number; readonly at?: number })
    | null;
  /** Each version when it was first seen, the latest last. */
  readonly versions: readonly Pick<Copy, 'sha256' | 'status' | 'retrievedAt'>[];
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
    return { ...entry, failure: { url, status, reason, retryAt, at: now, count: failuresInARow(entry, now) + 1 } };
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
    copy: { kind, url, status, ...(challenge && { challenge }), sha256, retrievedAt: now, expiresAt, validators },
    failure: null,
    versions: isNew
      ? [...entry.versions.slice(1 - VERSIONS_KEPT), { sha256, status, retrievedAt: now }]
      : entry.versions,
  };
}
