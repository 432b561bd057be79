import { parseList } from 'structured-headers';
import type { HeaderFields } from './hop.js';
import { retryAfterMs } from './retry-after.js';

/** The prefixes of `-Remaining` and `-Reset`: the IETF's early drafts', and the spellings that came before them. */
const PAIRS = ['ratelimit', 'x-ratelimit', 'x-rate-limit'];

/** The longest wait among the quotas that have nothing remaining, or null. A malformed field says nothing. */
export function quotaResetMs(headers: HeaderFields): number | null {
  const resets = headers.ratelimit ? resetsIn(headers.ratelimit) : [];
  for (const prefix of PAIRS) {
    if (!/(?:^|,) *0(?:\.0*)? *(?:,|$)/.test(headers[`${prefix}-remaining`] ?? '')) continue;
    resets.push(headers[`${prefix}-reset`] ?? headers[`${prefix}-reset-after`] ?? '');
  }
  // A reset is written as Retry-After is: in seconds, or as an instant.
  const waits = resets.map((reset) => retryAfterMs({ ...headers, 'retry-after': reset }, Date.now()) ?? 0);
  return Math.max(0, ...waits) || null;
}

function resetsIn(field: string): string[] {
  // Up to draft 7: `limit=10, remaining=0, reset=30`.
  const reset = /(?:^|[,;]) *reset=([\d.]+) *(?:[,;]|$)/i.exec(field)?.[1];
  if (reset) return /(?:^|[,;]) *remaining=0 *(?:[,;]|$)/i.test(field) ? [reset] : [];
  try {
    return parseList(field).flatMap(([, parameters]) => (parameters.get('r') === 0 ? String(parameters.get('t')) : []));
  } catch {
    return [];
  }
}
