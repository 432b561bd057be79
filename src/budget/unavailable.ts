import { paceOf, strikesAt } from './pace.js';
import type { HostState, Unavailable } from './state.js';

// A bare 503 may be a rate limit (nginx's limit_req sends it), an outage, or one broken page. A limit shows itself by
// serving a page that it had turned away. An outage serves nothing, and a broken page is never served.

const REPEATED = 3;
const PAGES_KEPT = 32;
const REMEMBERED_MS = 60_000;
/** Where no page is asked for twice, the cause stays unknown. It is taken for a limit until the gap is this long. */
const LONGEST_GUESSED_GAP_MS = 5000;

export const NONE_UNAVAILABLE: Unavailable = { pages: [], lastServed: null, cause: 'unknown' };

export function afterServed({ pages, cause }: Unavailable, page: number): Unavailable {
  if (!pages.some((one) => one.page === page)) return { pages, cause, lastServed: page };
  const marked = pages.map((one) => (one.page === page ? { ...one, isServed: true } : one));
  return { pages: marked, cause: 'limit', lastServed: page };
}

/**
 * Notes one 503, and says what it calls for. `isLate` is for the answer to a request that left before the last pause.
 * For an outage or for broken pages a host is slowed once, and after that only paused.
 */
export function after503(
  state: HostState,
  page: number,
  isLate: boolean,
  now: number,
): [Unavailable, 'nothing' | 'pause' | 'slow'] {
  const before = state.unavailable ?? NONE_UNAVAILABLE;
  const isBroken = page !== before.lastServed && before.pages.some((one) => one.page === page && !one.isServed);
  if (isBroken) return [before.cause === 'unknown' ? { ...before, cause: 'broken' } : before, 'nothing'];

  const pages = [...before.pages.slice(1 - PAGES_KEPT), { page, at: now, isServed: false, isCounted: isLate }];
  // Among the latest requests, or further apart if those pages were then served.
  const recent = pages.filter(
    ({ at, isServed, isCounted }) =>
      !isCounted && (at >= (state.starts[0] ?? 0) || (isServed && at > now - REMEMBERED_MS)),
  );
  if (isLate || recent.length < REPEATED) return [{ ...before, pages }, 'nothing'];

  const isFirst = strikesAt(state.slowdown, now) === 0;
  const cause = isFirst ? 'unknown' : before.cause;
  const isLimit = cause === 'limit' || (cause === 'unknown' && paceOf(state, now).intervalMs < LONGEST_GUESSED_GAP_MS);
  const counted = { pages: pages.map((one) => ({ ...one, isCounted: true })), lastServed: null, cause };
  return [counted, isFirst || (isLimit && before.lastServed !== null) ? 'slow' : 'pause'];
}
