import { isDeepStrictEqual } from 'node:util';
import { readInTime } from '../../extract/limits.js';
import { pack, unpack } from '../../load/pack.js';
import { outcomeOfError } from '../../model/failure.js';
import {
  isRight,
  type PackedCopy,
  type PageCopy,
  type PageJob,
  type PageOutcome,
  type Visit,
} from '../../model/page.js';
import { judge } from './judge.js';

/** One page's worth of work for the processor. It needs no network and no storage, so any thread can do it. */
export interface ReadTask {
  readonly copy: PageCopy | PackedCopy;
  readonly type: string;
  /** Of a copy that is not packed yet, if that is known. */
  readonly digest?: string | undefined;
}

/** With no time limit of its own. */
export function readNow({ copy: given, type, digest }: ReadTask, job: PageJob): Visit {
  const copy = 'packed' in given ? unpack(given) : given;
  const outcome = withoutBrowser(judge(copy, type, job), copy, type, job);
  return { outcome, copy: 'packed' in given ? given : pack(copy, digest) };
}

export const urlOf = ({ copy }: ReadTask): string => ('packed' in copy ? copy.head.url : copy.url);

export function readWithinLimits(task: ReadTask, job: PageJob): Visit {
  try {
    return readInTime(urlOf(task), () => readNow(task, job));
  } catch (error) {
    return { outcome: outcomeOfError(urlOf(task), error), copy: null };
  }
}

/** Notes whether the server's own HTML gives the same as the rendered page, or shows its text to be garbled. */
function withoutBrowser(outcome: PageOutcome, { views, ...copy }: PageCopy, type: string, job: PageJob): PageOutcome {
  if (!views || !outcome.reading) return outcome;
  const plain = judge(copy, type, job);
  if (plain.cause === 'garbled') return plain;
  const yieldOf = ({ state, reading }: PageOutcome): unknown[] => [state, reading?.rows, reading?.links];
  const fastWouldDo =
    (isRight(outcome) || outcome.cause === 'field-missing') && isDeepStrictEqual(yieldOf(plain), yieldOf(outcome));
  return { ...outcome, reading: { ...outcome.reading, fastWouldDo } };
}
