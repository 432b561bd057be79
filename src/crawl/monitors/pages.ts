import { kindOf } from '../../model/causes.js';
import { type Monitor, type PageEvent, recent, tally } from './monitor.js';

type PageMonitor<State> = Monitor<State, PageEvent>;

const AT_ONCE = { challenge: 'challenge', login: 'login', shell: 'shell', 'robots-refused': 'needs-review' } as const;
/** The share of a window that "nearly every page" is. */
const NEARLY_ALL = 0.8;
/** So many recent pages that give one record may be a notice. */
const REPEATS = 3;

export const objection: PageMonitor<boolean[]> = (state, { cause }, { window, forbidden = 1 }) => {
  const condition = AT_ONCE[cause as keyof typeof AT_ONCE];
  if (condition) return [state ?? [], { action: 'stop', condition, count: 1, of: 1 }];
  return tally(state, cause === 'refused', [window, forbidden], { action: 'stop', condition: 'forbidden' });
};

export const serverErrors: PageMonitor<boolean[]> = (state, { cause }, limits) =>
  tally(state, kindOf(cause) === 'passing', [limits.window, limits.serverErrors], {
    action: 'check',
    condition: 'server-errors',
  });

/** Many lists end in a link to a 404, so one such page matters only if it was there last time. */
export const errorStatuses: PageMonitor<boolean[]> = (state, { cause, isVital, gaveData }, { window }) => {
  const limit = isVital && gaveData ? 1 : Math.max(REPEATS, Math.ceil(window * NEARLY_ALL));
  return tally(state, cause === 'gone' || cause === 'http-error', [window, limit], {
    action: 'check',
    condition: 'bad-pages',
  });
};

export const badPages: PageMonitor<boolean[]> = (state, { state: read, cause, isVital }, limits) => {
  const isBad = kindOf(cause) === 'layout' && cause !== 'field-missing';
  const limit = isVital && read !== 'done' ? 1 : limits.badPages;
  return tally(state, isBad, [Math.max(limits.window, limits.badPages), limit], {
    action: 'check',
    condition: 'bad-pages',
  });
};

export const fieldFill: PageMonitor<Record<string, number[]>> = (
  state = {},
  { required },
  { window, minFieldFill },
) => {
  const fills = Object.entries(required).map(
    ([field, fill]) => [field, recent(Object.hasOwn(state, field) ? state[field] : [], fill, window)] as const,
  );
  const next = { ...state, ...Object.fromEntries(fills) };
  for (const [field, shares] of fills) {
    const count = shares.reduce((sum, share) => sum + share);
    if (shares.at(-1) === 1 || shares.length < window / 2 || count / shares.length >= minFieldFill) continue;
    return [next, { action: 'check', condition: 'field-fill', count, of: shares.length, field }];
  }
  return [next, null];
};

/** An empty marker is a right answer. Only where there was data may it be a site's fault instead. */
export const emptied: PageMonitor<number> = (before = 0, { state, gaveData }, { emptiedPages }) => {
  const hasEmptied = state === 'empty' && gaveData;
  const count = state === 'done' ? 0 : before + Number(hasEmptied);
  return [
    count,
    hasEmptied && count >= emptiedPages ? { action: 'check', condition: 'emptied', count, of: count } : null,
  ];
};

/** `of` is how many pages lie from the first with that record to the last. */
export const sameRecord: PageMonitor<string[]> = (state = [], { digest }, { window }) => {
  if (digest === null) return [state, null];
  const seen = recent(state, digest, window, REPEATS);
  const count = seen.filter((other) => other === digest).length;
  const of = seen.length - seen.indexOf(digest);
  return [seen, count >= REPEATS ? { action: 'check', condition: 'bad-pages', count, of, digest } : null];
};
