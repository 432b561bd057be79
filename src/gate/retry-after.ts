import type { HeaderFields } from './hop.js';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const TIME = String.raw`(?<hour>\d\d):(?<minute>\d\d):(?<second>\d\d)`;
// RFC 9110, 5.6.7: IMF-fixdate and RFC 850, then asctime. Date.parse would read the last in local time.
const DAY_FIRST = new RegExp(
  String.raw`^[a-z]+, (?<day>\d\d?)[ -](?<month>[a-z]{3})[ -](?<year>\d\d|\d{4}) ${TIME} (?:GMT|UTC)$`,
  'i',
);
const ISO_TIME = /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)$/;
const ASCTIME = new RegExp(String.raw`^[a-z]{3} (?<month>[a-z]{3}) +(?<day>\d\d?) ${TIME} (?<year>\d{4})$`, 'i');

const YEAR_MS = 365 * 86_400_000;
/** A century: as good as for ever, and still a valid date. */
const MAX_WAIT_MS = 100 * YEAR_MS;

/** No site means a wait of 30 years. From here on a number is an instant: seconds since 1970, or else milliseconds. */
const FIRST_INSTANT = 1e9;

function numberAsWaitMs(number: number, sentAt: number): number {
  const instants = number < FIRST_INSTANT ? [] : [number * 1000, number];
  const instant = instants.find((time) => Math.abs(time - sentAt) < 10 * YEAR_MS);
  return Math.ceil(instant === undefined ? number * 1000 : instant - sentAt);
}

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

/** The wait that Retry-After asks for, or null. An instant counts from the server's own Date, whose clock may be off. */
export function retryAfterMs(headers: HeaderFields, now: number): number | null {
  const value = headers['retry-after'] ?? '';
  const sentAt = parseHttpDate(headers.date ?? '', now) ?? now;
  const bounded = (waitMs: number): number => Math.min(Math.max(waitMs, 0), MAX_WAIT_MS);
  // A proxy and its origin may each send the field.
  if (/^\d+(\.\d+)?(, *\d+(\.\d+)?)*$/.test(value)) {
    return bounded(Math.max(...value.split(',').map((number) => numberAsWaitMs(Number(number), sentAt))));
  }
  const until = ISO_TIME.test(value) ? Date.parse(value) : parseHttpDate(value, now);
  return until === null || Number.isNaN(until) ? null : bounded(until - sentAt);
}
