import { parseList } from 'structured-headers';
import type { HopResponse } from './hop.js';
import { retryAfterMs } from './retry-after.js';

/** A response's request that everyone wait. */
export type Objection =
  | { readonly type: 'throttled'; readonly waitMs: number | null; readonly reason: string }
  | { readonly type: 'exhausted'; readonly waitMs: number; readonly reason: string };

const MAX_RESET_SECONDS = 3e9;

export function objectionIn({ status, headers }: Pick<HopResponse, 'status' | 'headers'>): Objection | null {
  const hasRetryAfter = 'retry-after' in headers;
  const resetMs = quotaResetMs(headers.ratelimit ?? null);
  // Retry-After outranks RateLimit (draft-ietf-httpapi-ratelimit-headers).
  const waitMs = (hasRetryAfter ? retryAfterMs(headers, Date.now()) : null) ?? resetMs;
  if (status === 429 || (status === 503 && hasRetryAfter)) {
    return { type: 'throttled', waitMs, reason: `it answered ${status}` };
  }
  if (!waitMs || (resetMs === null && status < 300)) return null;
  const reason =
    resetMs === null ? `it answered ${status} with Retry-After` : 'its RateLimit field says that the quota is used up';
  return { type: 'exhausted', waitMs, reason };
}

/** The longest reset among the quotas with nothing remaining. A malformed field says nothing. */
function quotaResetMs(field: string | null): number | null {
  if (field === null) return null;
  try {
    const resets = parseList(field).flatMap(([, parameters]) => {
      const reset = parameters.get('t');
      return parameters.get('r') === 0 && typeof reset === 'number' && reset > 0 ? reset : [];
    });
    return resets.length > 0 ? Math.min(Math.max(...resets), MAX_RESET_SECONDS) * 1000 : null;
  } catch {
    return null;
  }
}
