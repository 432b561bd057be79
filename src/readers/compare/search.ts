import { commonPaths, type Work } from '../../analysis/witnesses.js';
import { Field } from '../../robots/lines.js';
import { intendedPattern } from '../../robots/near-miss.js';
import { ParsedRobots } from '../../robots/parse.js';
import { ROBOTS_PATH } from '../../robots/pattern.js';
import type { Records } from '../../robots/records.js';
import { targetOf } from '../../robots/target.js';
import type { Rule } from '../../robots/types.js';
import type { ComparedUrl, Comparison } from './comparison.js';

/** Most readers try every rule on every URL, so a search may try this many URLs divided by the file's rules. */
export const MAX_RULE_TRIALS = 2_000_000;
const MAX_PATTERN_LENGTH = 2000;
const PATHS_FOR_A_PAIR = 4;
/** All pairs share one bound, or a file of tangled stars would cost a whole walk for each pair. */
const TRIALS_FOR_A_STEP = 8;

export interface Search {
  readonly splits: readonly ComparedUrl[];
  /** False where the file has more rules than were tried. */
  readonly complete: boolean;
}

/**
 * One URL for each way in which the file splits the readers: a way is a reader, a cause and a direction. Those in `seen`
 * are passed over, and new ones are added to it.
 */
export function findWitnesses(comparison: Comparison, trials = MAX_RULE_TRIALS, seen = new Set<string>()): Search {
  const { splits, complete } = findSplits(comparison, trials);
  const showsNewWay = ({ answers }: ComparedUrl): boolean => {
    const before = seen.size;
    for (const { reader, split } of answers) if (split) seen.add(`${reader} ${split.kind} ${split.cause}`);
    return seen.size > before;
  };
  return { splits: splits.filter(showsNewWay), complete };
}

/** The URLs, made from the file's own rules, on which some reader departs from the standard. */
export function findSplits(comparison: Comparison, trials = MAX_RULE_TRIALS): Search {
  const records = ParsedRobots.recordsOf(comparison.robots as ParsedRobots);
  const written = [...records.withField(Field.Disallow), ...records.withField(Field.Allow)];
  const limit = Math.max(20, trials / (written.length + 100));
  const ours = comparison.rules.groups.flatMap((group) => group.rules);
  const ourLines = new Set(ours.map(({ line }) => line));
  const varied = variedFirst(written, (record) => {
    const shape = records.value(record).replace(/[a-z0-9_/.-]+/gi, 'a');
    return `${records.field(record)} ${ourLines.has(records.line(record))} ${shape}`;
  });

  const tried = new Set<string>();
  const work: Work = { left: trials / TRIALS_FOR_A_STEP, complete: true };
  for (const candidate of candidates(records, varied, ours, work)) {
    const path = asSent(candidate);
    // Readers do differ on /robots.txt, but on every file alike.
    if (tried.has(path) || targetOf(path) === ROBOTS_PATH) continue;
    if (tried.size >= limit) {
      work.complete = false;
      break;
    }
    tried.add(path);
  }
  const splits = comparison.ofAll([...tried]).filter(({ answers }) => answers.some(({ split }) => split));
  return { splits, complete: work.complete };
}

/** One item of each kind, then a second of each, and so on, so that a search cut short has met every kind. */
function variedFirst<T>(items: readonly T[], kindOf: (item: T) => string): T[] {
  const counts = new Map<string, number>();
  const rounds: T[][] = [];
  for (const item of items) {
    const kind = kindOf(item);
    const round = counts.get(kind) ?? 0;
    counts.set(kind, round + 1);
    rounds[round] ??= [];
    rounds[round].push(item);
  }
  return rounds.flat();
}

function asSent(path: string): string {
  const url = new URL(`http://host${path.startsWith('/') ? '' : '/'}${path}`);
  return url.href.slice(url.origin.length);
}

function* candidates(
  records: Records,
  written: readonly number[],
  ours: readonly Rule[],
  work: Work,
): Generator<string> {
  const filled = (pattern: string, filler: string): string => pattern.replace(/\$$/, '').replaceAll('*', filler);
  for (const record of written) {
    const [value, pattern] = [records.value(record), records.pattern(record)];
    if (value.length > MAX_PATTERN_LENGTH) work.complete = false;
    if (value === '' || value.length > MAX_PATTERN_LENGTH) continue;
    for (const spelling of new Set([value, pattern, intendedPattern(pattern) ?? pattern])) {
      const path = filled(spelling, 'x');
      yield* [path, `${path}x`, filled(spelling, '')];
      // What the rule would match if a reader dropped its end, or took a slash and its escape for the same.
      yield path.replace(/[?;]x?$|(?<=\/)index\.htm[^/]*$|\$.*/, '');
      yield path.replace(/%2F/gi, '/');
    }
  }
  yield* ['/', '/x'];

  // Where an Allow and a Disallow overlap, order and ranking show. Plain prefixes met each other above.
  const usable = ours.filter(({ pattern }) => /^[/*]/.test(pattern) && pattern.length <= MAX_PATTERN_LENGTH);
  const disallows = usable.filter((rule) => !rule.allow);
  for (const allow of usable.filter((rule) => rule.allow)) {
    for (const { pattern } of disallows) {
      // Passing over a pair costs far less than a step of a walk.
      work.left -= 1 / TRIALS_FOR_A_STEP;
      if (work.left <= 0) {
        work.complete = false;
        return;
      }
      if (!`${allow.pattern}${pattern}`.includes('*')) continue;
      let taken = 0;
      for (const path of commonPaths([allow.pattern, pattern], 'x', work)) {
        yield path;
        if (++taken === PATHS_FOR_A_PAIR) break;
      }
    }
  }
}
