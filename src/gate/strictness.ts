// Compares two robots.txt files by what they ask of one crawler, and writes the file that asks all that either does.
import { diffRobots, type VerdictChange } from '../analysis/diff.js';
import { rulesOf } from '../analysis/witness-search.js';
import { parseRobots } from '../robots/parse.js';
import type { Preferences, Robots, Rule } from '../robots/types.js';

const MINUTES_IN_DAY = 1440;
const MADE_HERE = '# Made by mayfetch';
const MAX_ROUNDS = 4;

/** Whether `after` lets the crawler do anything that `before` does not. Where that cannot be worked out, it may. */
export function isLooser(before: Robots, after: Robots, token: string): boolean {
  const [old, now] = [before, after].map((file) => file.forAgent(token).preferences) as [Preferences, Preferences];
  const wasOpen = openMinutes(old);
  const [oldUses, uses] = [usesIn(old), usesIn(now)];
  return (
    (now.intervalMs ?? 0) < (old.intervalMs ?? 0) ||
    openMinutes(now).some((isOpen, minute) => isOpen && !wasOpen[minute]) ||
    oldUses.some((use) => !use.isGranted && !isAmong(use, uses)) ||
    uses.some((use) => overrides(use, oldUses)) ||
    newlyAllowed(before, after, token)?.length !== 0
  );
}

export const dropsSitemap = (before: Robots, after: Robots): boolean => {
  const kept = new Set(after.sitemaps.map(({ url }) => url));
  return before.sitemaps.some(({ url }) => !kept.has(url));
};

const lineOf = ({ allow, pattern }: Rule): string => `${allow ? 'Allow' : 'Disallow'}: ${pattern}`;
const ruleLines = (file: Robots, token: string): Set<string> => new Set(rulesOf(file.forAgent(token)).map(lineOf));
const isAllow = (line: string): boolean => line.startsWith('Allow');

/** Null where the search ran out before it found any. */
function newlyAllowed(before: Robots, after: Robots, token: string): VerdictChange[] | null {
  const [old, now] = [ruleLines(before, token), ruleLines(after, token)];
  const onlyTightens =
    [...old].every((line) => isAllow(line) || now.has(line)) &&
    [...now].every((line) => !isAllow(line) || old.has(line));
  if (onlyTightens) return [];
  const { changes, complete } = diffRobots(before, after, token);
  const opened = changes.filter(({ wasAllowed }) => !wasAllowed);
  return opened.length > 0 || complete ? opened : null;
}

/**
 * A robots.txt that is looser than neither file for this crawler, and names the sitemaps of both. It is a real file, so
 * that a review can keep it, quote its lines and search it like any other.
 */
export function stricterOf(known: Robots, latest: Robots, token: string): Uint8Array {
  const files = [known, latest];
  const [old, now] = files.map((file) => file.forAgent(token).preferences) as [Preferences, Preferences];
  const [oldUses, uses] = [usesIn(old), usesIn(now)];
  const lines = [
    `${MADE_HERE} for ${token}: the stricter of the site's last two robots.txt files.`,
    'User-agent: *',
    ...rateLines((now.intervalMs ?? 0) > (old.intervalMs ?? 0) ? now : old),
    ...visitTimeLines(old, now),
    ...[...oldUses.filter((use) => !overrides(use, uses)), ...uses.filter((use) => !overrides(use, oldUses))].map(
      ({ line }) => line,
    ),
    ...stricterRules(files, token),
    ...files.flatMap(({ licenses }) => licenses.map(({ url }) => `License: ${url}`)),
    ...files.flatMap(({ sitemaps }) => sitemaps.map(({ url }) => `Sitemap: ${url}`)),
  ];
  return new TextEncoder().encode(`${[...new Set(lines)].join('\n')}\n`);
}

/** Whether `stricterOf` made a file. */
export const isMadeHere = (bytes: Uint8Array): boolean => new TextDecoder().decode(bytes).startsWith(MADE_HERE);

/** Every Disallow of both files, and each Allow that opens nothing which the other file closes. */
function stricterRules(files: readonly Robots[], token: string): string[] {
  const each = files.map((file) => ruleLines(file, token));
  const lines = new Set(each.flatMap((set) => [...set]));
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const merged = parseRobots(['User-agent: *', ...lines].join('\n'));
    const opened = files.map((file) => newlyAllowed(file, merged, token));
    if (opened.every((changes) => changes?.length === 0)) return [...lines];
    if (opened.includes(null)) break;
    for (const change of opened.flat()) if (change?.after) lines.delete(lineOf(change.after));
  }
  // An Allow that both files have wins here only where it wins in both.
  return [...lines].filter((line) => !isAllow(line) || each.every((set) => set.has(line)));
}

const decimal = (seconds: number): string => seconds.toFixed(6).replace(/\.?0+$/, '');

const rateLines = ({ crawlDelay, requestRate }: Preferences): string[] => [
  ...(crawlDelay ? [`Crawl-delay: ${decimal(crawlDelay.seconds)}`] : []),
  ...(requestRate ? [`Request-rate: ${requestRate.requests}/${decimal(requestRate.seconds)}`] : []),
];

/** For each minute of the day, whether the crawler may visit. */
function openMinutes({ visitTimes }: Preferences): boolean[] {
  const since = (from: number, minute: number): number => (minute - from + MINUTES_IN_DAY) % MINUTES_IN_DAY;
  return Array.from(
    { length: MINUTES_IN_DAY },
    (_, minute) =>
      visitTimes.length === 0 ||
      visitTimes.some(({ from, to }) => since(from, minute) < (since(from, to) || MINUTES_IN_DAY)),
  );
}

function visitTimeLines(old: Preferences, now: Preferences): string[] {
  const wasOpen = openMinutes(old);
  const shared = openMinutes(now).map((isOpen, minute) => isOpen && wasOpen[minute]);
  // No line can say "never", so where the windows don't meet, the known ones stay.
  const open = shared.includes(true) ? shared : wasOpen;
  const clock = (minute: number): string => `${Math.floor(minute / 60) * 100 + (minute % 60)}`.padStart(4, '0');
  const windows = [...open.map(Number).join('').matchAll(/1+/g)].filter(([run]) => run.length < MINUTES_IN_DAY);
  return windows.map(({ 0: run, index }) => `Visit-time: ${clock(index)}-${clock(index + run.length)}`);
}

/** One yes or no to one use, such as `Content-Signal: /blog/ ai-train=no`. */
interface Use {
  readonly name: string;
  readonly isGranted: boolean;
  readonly line: string;
}

function usesIn({ contentSignals, contentUsage }: Preferences): Use[] {
  const fields = [
    ['Content-Signal', contentSignals, 'yes', 'no'],
    ['Content-Usage', contentUsage, 'y', 'n'],
  ] as const;
  return fields.flatMap(([field, preferences, yes, no]) =>
    preferences.flatMap(({ path, uses }) =>
      Object.entries(uses).flatMap(([name, isGranted]) =>
        typeof isGranted === 'boolean'
          ? { name, isGranted, line: `${field}: ${path ? `${path} ` : ''}${name}=${isGranted ? yes : no}` }
          : [],
      ),
    ),
  );
}

const isAmong = (use: Use, others: readonly Use[]): boolean => others.some(({ line }) => line === use.line);

/** Whether it is a grant that the other file lacks, of a use that the other file refuses somewhere. */
const overrides = (use: Use, others: readonly Use[]): boolean =>
  use.isGranted && !isAmong(use, others) && others.some(({ name, isGranted }) => name === use.name && !isGranted);
