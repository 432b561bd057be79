import { type DateWords, phraseOf, type Unit } from './date-words.js';

const MILLISECONDS = { second: 1e3, minute: 6e4, hour: 36e5, day: 864e5, week: 6048e5 };
/** How much of an ISO date a count of each unit can vouch for. */
const LENGTHS = { second: 19, minute: 16, hour: 16, day: 10, week: 10, month: 7, year: 4 };
/** Intl writes every count in digits. */
const ONE = /(?<!\p{L})(?:an?|one|eine[mr]|une?|un[ao]|uma?|een)(?= \p{L})/gu;
/** What may stand before the phrase: a label. Any other word, as in "over" or "the day before", may change its meaning. */
const LABEL = /^(?:[^:\d]*:|(?:last )?(?:posted|updated|published|added|edited|modified|listed|reviewed)|about) ?/;

/** "2 days ago" or "yesterday", counted from `now` in UTC. */
export function relativeDate(text: string, languages: readonly DateWords[], now: number): string | null {
  const phrase = phraseOf(text)
    .replace(LABEL, '')
    .replace(/^[^\p{L}\d]+|[^\p{L}\p{M}\d]+$/gu, '')
    .replace(/^just now$/, '0 minutes ago')
    .replace(/\b(min|hr|sec)s ago$/, '$1 ago');
  for (const spelling of [phrase, phrase.replace(ONE, '1')]) {
    const count = Number(/\d{1,4}/.exec(spelling)?.[0] ?? 1);
    const key = spelling.replace(/\d{1,4}/, '#');
    const meaning = languages.map(({ phrases }) => phrases.get(key)).find(Boolean);
    if (meaning) return shifted(now, meaning.amount * count, meaning.unit);
  }
  return null;
}

function shifted(now: number, amount: number, unit: Unit): string | null {
  const date = new Date(now);
  if (unit === 'month' || unit === 'year')
    date.setUTCMonth(date.getUTCMonth() + amount * (unit === 'year' ? 12 : 1), 1);
  else date.setTime(now + amount * MILLISECONDS[unit]);
  const iso = date.toISOString();
  return /^\d/.test(iso) ? iso.slice(0, LENGTHS[unit]) + (LENGTHS[unit] > 10 ? 'Z' : '') : null;
}
