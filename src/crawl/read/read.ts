import { isDeepStrictEqual } from 'node:util';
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

/** Runs the judging of a page within a time limit. It may give `Late` in its place. */
type Limit<Late> = (url: string, work: () => PageOutcome) => PageOutcome | Late;

/** Only the judging is limited: zlib, stopped halfway, aborts the whole process. */
export function readWithin<Late extends null = never>(
  limit: Limit<Late>,
  { copy: given, type, digest }: ReadTask,
  job: PageJob,
): Visit | Late {
  const copy = 'packed' in given ? unpack(given) : given;
  try {
    const outcome = limit(copy.url, () => withoutBrowser(judge(copy, type, job), copy, type, job));
    return outcome === null ? outcome : { outcome, copy: 'packed' in given ? given : pack(copy, digest) };
  } catch (error) {
    return { outcome: outcomeOfError(copy.url, error), copy: null };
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
