import type { HeaderFields } from './hop.js';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const TIME = String.raw`(?<hour>\d\d):(?<minute>\d\d):(?<second>\d\d)`;
// RFC 9110, 5.6.7: IMF-fixdate and RFC 850, then asctime. Date.parse would read the last in local time.
const DAY_FIRST = new RegExp(
  String.raw`^[a-z]+, (?<day>\d\d?)[ -](?<month>[a-z]{3})[ -](?<year>\d\d|\d{4}) ${TIME} (?:GMT|UTC)$`,
  'i',
);
const ASCTIME = new RegExp(String.raw`^[a-z]{3} (?<month>[a-z]{3}) +(?<day>\d\d?) ${TIME} (?<year>\d{4})$`, 'i');

/** A century: as good as for ever, and still a valid date. */
const MAX_WAIT_MS = 100 * 365 * 86_400_000;

function parseHttpDate(text: string, now: number): number | null {
  const parts = (DAY_FIRST.exec(text) ?? ASCTIME.exec(text))?.groups;
  const month = MONTHS.indexOf(parts?.month?.toLowerCase() ?? '');
  if (!parts || month < 0) return null;
  let year = Number(parts.year);
  if (year < 100) {
    const latest = new Date(now).getUTCFullYear() + 50;
    year = latest - ((latest - year) % 100);
  }
  return Date.UTC(year, month, Number(parts.day), Number(parts.hour), Number(parts.minute), Number(parts.second));
}

/** The wait that Retry-After asks for, or null. A date counts from the server's own Date, whose clock may be off. */
export function retryAfterMs(headers: HeaderFields, now: number): number | null {
  const value = headers['retry-after'] ?? '';
  // A proxy and its origin may each send the field.
  if (/^\d+(\.\d+)?(, *\d+(\.\d+)?)*$/.test(value))
    return Math.min(Math.ceil(Math.max(...value.split(',').map(Number)) * 1000), MAX_WAIT_MS);
  const until = parseHttpDate(value, now);
  if (until === null) return null;
  const sentAt = parseHttpDate(headers.date ?? '', now) ?? now;
  return Math.min(Math.max(until - sentAt, 0), MAX_WAIT_MS);
}
