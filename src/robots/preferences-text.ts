import type { HeaderPreferences } from './preferences.js';
import type { Preferences, UsagePreference } from './types.js';
import type { Uses } from './uses.js';

const clock = (minutes: number) =>
  [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');

const describeUses = (uses: Uses): string =>
  Object.entries(uses)
    .map(([use, value]) => `${use}=${typeof value === 'string' ? value : value ? 'yes' : 'no'}`)
    .join(', ');

const describeUsage = (field: string, { path, uses, line }: UsagePreference): string =>
  `${field}${path === null ? '' : ` for ${path}`}: ${describeUses(uses)} (line ${line})`;

/** A line for each thing that a site asks beyond Allow and Disallow. They hold the site's text: make them safe. */
export function describePreferences(preferences: Preferences): string[] {
  // A review that an earlier version stored has no licenses.
  const { crawlDelay: delay, requestRate: rate, licenses = [] } = preferences;
  return [
    ...(delay ? [`Crawl-delay: ${delay.seconds} s between requests (line ${delay.line})`] : []),
    ...(rate ? [`Request-rate: at most ${rate.requests} in ${rate.seconds} s (line ${rate.line})`] : []),
    ...preferences.visitTimes.map(({ from, to, line }) => `Visit-time: ${clock(from)}–${clock(to)} UTC (line ${line})`),
    ...preferences.contentSignals.map((usage) => describeUsage('Content-Signal', usage)),
    ...preferences.contentUsage.map((usage) => describeUsage('Content-Usage', usage)),
    ...licenses.map(({ url, line }) => `License: ${url} (line ${line})`),
  ];
}

/** The same for a response's headers. */
export function describeHeaderPreferences({ contentSignal, contentUsage, licenses }: HeaderPreferences): string[] {
  return [
    ...(contentSignal ? [`Content-Signal: ${describeUses(contentSignal)} (header)`] : []),
    ...(contentUsage ? [`Content-Usage: ${describeUses(contentUsage)} (header)`] : []),
    ...licenses.map((url) => `License: ${url} (Link header)`),
  ];
}
