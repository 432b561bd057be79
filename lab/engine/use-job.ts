import { useEffect, useMemo, useState } from 'preact/hooks';
import { agreeOn, type LabState } from '../state.js';
import type { Job, Reply } from './jobs.js';
import EngineWorker from './worker.ts?worker&inline';

/** A job that has run this long on outdated input is stopped instead of awaited. */
const PATIENCE_MS = 1500;

/** One worker on one job. Only the newest question matters: those that came while it was busy are dropped. */
export class Runner<J extends Job> {
  readonly #job: J;
  #worker: Worker | undefined;
  #busy = false;
  #waiting: (() => void) | undefined;
  #impatience: ReturnType<typeof setTimeout> | undefined;

  constructor(job: J) {
    this.#job = job;
  }

  ask(state: LabState, answer: (reply: Reply<J>) => void): void {
    if (this.#busy) {
      this.#waiting = () => this.ask(state, answer);
      this.#impatience ??= setTimeout(() => this.stop(), PATIENCE_MS);
      return;
    }
    const settle = (reply: Reply<J>): void => {
      if (!this.#waiting) answer(reply);
      this.#next();
    };
    this.#busy = true;
    this.#worker ??= new EngineWorker();
    this.#worker.onmessage = ({ data }) => settle(data);
    this.#worker.onerror = () => settle({ error: 'The engine could not run in this browser. Reload the page.' });
    this.#worker.postMessage({ job: this.#job, state });
  }

  /** Gives up the question in hand, which then gets no answer. */
  stop(): void {
    if (!this.#busy) return;
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#next();
  }

  #next(): void {
    const waiting = this.#waiting;
    clearTimeout(this.#impatience);
    this.#busy = false;
    this.#waiting = this.#impatience = undefined;
    waiting?.();
  }
}

/** A small file is answered at each key; a large one when typing pauses. */
export const isLarge = ({ robots }: LabState): boolean => robots.length > 20_000;

/**
 * A job's latest reply, which is `pending` while it is not for this state's file and `inputs`.
 * The job is asked again when those change, if it is `wanted`.
 */
export function useJob<J extends Job>(
  job: J,
  state: LabState,
  inputs: readonly (keyof LabState)[],
  wanted = true,
): { reply: Reply<J> | undefined; pending: boolean } {
  const keys = ['robots', 'saved', ...inputs] as const;
  const runner = useMemo(() => new Runner(job), [job]);
  const [last, setLast] = useState<{ reply: Reply<J>; state: LabState } | null>(null);
  useEffect(() => {
    if (!wanted) return undefined;
    let isCurrent = true;
    const ask = (): void => runner.ask(state, (reply) => isCurrent && setLast({ reply, state }));
    const timer = setTimeout(ask, isLarge(state) ? 200 : 0);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [wanted, ...keys.map((key) => state[key])]);
  return { reply: last?.reply, pending: !last || !agreeOn(keys, last.state, state) };
}
