import { REFUSAL_STATUSES, UNFINISHED_STATUSES } from '../gate/blocks.js';
import type { Cause } from './causes.js';

/** What a status says of a page, for a probe, a pilot and a run alike. Null where the page came. */
export function causeOfStatus(status: number): Cause | null {
  if (status < 300) return UNFINISHED_STATUSES.has(status) ? 'http-error' : null;
  if (status === 401) return 'login';
  if (REFUSAL_STATUSES.has(status)) return 'refused';
  if (status === 429) return 'throttled';
  if (status === 404 || status === 410) return 'gone';
  return status >= 500 || status === 408 ? 'server-error' : 'http-error';
}
