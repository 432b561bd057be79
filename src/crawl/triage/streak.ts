import { kindOf } from '../../model/causes.js';
import type { Limits, PageEvent, Verdict } from '../monitors/monitor.js';
import { watchType } from '../monitors/watch.js';
import type { Seen } from './alarms.js';

/** So many windows of wrong pages in a row are too many to put down to those pages. Products go by the dozen. */
const LONG_WINDOWS = { gone: 10, other: 2 };

/** How the latest pages of one type on one host have gone. */
export class Streak {
  wrongInARow = 0;
  /** The last page, if it was wrong or gave a record that a recent one gave. */
  last: Seen | null = null;
  /** The one before it with that record. */
  twin: Seen | null = null;
  readonly #limits: Limits;
  #watch: ReturnType<typeof watchType>;
  #digests: (string | null)[] = [];
  #repeat: Seen | null = null;
  /** How many in a row have been wrong, or have given one record, since the last check. */
  #unchecked = 0;
  #quietFor = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
    this.#watch = watchType(limits);
  }

  get isQuiet(): boolean {
    return this.#quietFor > 0;
  }

  get isLong(): boolean {
    return (
      this.wrongInARow >= LONG_WINDOWS[this.last?.outcome.cause === 'gone' ? 'gone' : 'other'] * this.#limits.window
    );
  }

  /** A site that turns on a run's last pages leaves too few to reach a limit, so there two in a row are enough. */
  get verdictAtEnd(): Verdict | null {
    return this.last && this.#unchecked >= 2 ? verdictOn(this.last, this.#unchecked) : null;
  }

  add(seen: Seen, event: PageEvent): Verdict[] {
    const { cause, state, gaveData, digest } = event;
    const isWrong = cause !== null || (state === 'empty' && gaveData);
    const isRepeat = digest !== null && this.#digests.includes(digest);
    this.#unchecked = isWrong
      ? this.#unchecked + 1
      : isRepeat && this.#digests.at(-1) === digest
        ? Math.max(this.#unchecked, 1) + 1
        : 0;
    this.wrongInARow = cause === null ? 0 : this.wrongInARow + 1;
    this.last = isWrong || isRepeat ? seen : null;
    this.twin = isRepeat && this.#repeat?.outcome.reading?.digest === digest ? this.#repeat : null;
    if (isRepeat) this.#repeat = seen;
    this.#digests = [...this.#digests, digest].slice(-this.#limits.window);
    this.#quietFor--;
    return this.#watch(event);
  }

  /** After a check that found the site well, a window of pages goes by before another. */
  checked(isWell: boolean): void {
    this.#unchecked = 0;
    if (!isWell) return;
    this.#watch = watchType(this.#limits);
    this.#quietFor = this.#limits.window;
  }
}

export function verdictOn({ outcome: { state, cause, evidence, reading } }: Seen, count: number): Verdict {
  const verdict = { action: 'check', count, of: count } as const;
  if (kindOf(cause) === 'passing') return { ...verdict, condition: 'server-errors' };
  if (cause === 'field-missing') return { ...verdict, condition: 'field-fill', count: 0, field: evidence ?? '' };
  if (state === 'empty') return { ...verdict, condition: 'emptied' };
  return { ...verdict, condition: 'bad-pages', ...(cause === null && reading?.digest && { digest: reading.digest }) };
}
