import type { HopResponse } from './hop.js';
import { quotaResetMs } from './quotas.js';
import { retryAfterMs } from './retry-after.js';

/** A response's request that everyone wait. */
export type Objection =
  | { readonly type: 'throttled'; readonly waitMs: number | null; readonly reason: string }
  | { readonly type: 'exhausted'; readonly waitMs: number; readonly reason: string };

export function objectionIn({ status, headers }: Pick<HopResponse, 'status' | 'headers'>): Objection | null {
  const hasRetryAfter = 'retry-after' in headers;
  const resetMs = quotaResetMs(headers);
  // Retry-After outranks RateLimit (draft-ietf-httpapi-ratelimit-headers).
  const waitMs = (hasRetryAfter ? retryAfterMs(headers, Date.now()) : null) ?? resetMs;
  if (status === 429 || (status === 503 && hasRetryAfter)) {
    return { type: 'throttled', waitMs, reason: `it answered ${status}` };
  }
  if (!waitMs || (resetMs === null && status < 300)) return null;
  const reason =
    resetMs === null ? `it answered ${status} with Retry-After` : 'its RateLimit header says that the quota is used up';
  return { type: 'exhausted', waitMs, reason };
}
