import { availableParallelism } from 'node:os';
import { pathToFileURL } from 'node:url';
import type { Tinypool } from 'tinypool';
import { prepareReading } from '../../extract/libraries.js';
import { type PageJob, unread, type Visit } from '../../model/page.js';
import { packageFile } from '../../package-file.js';
import { offTheClock } from '../../stopwatch.js';
import { withinFairTime } from '../../time-limit.js';
import { type ReadTask, readWithin } from './read.js';

/** A thread takes about this long to start and warm up, and handing it a page costs about that. */
const START_MS = 500;
const HANDOVER_MS = 2;
/** No page takes more of this loop's time. It is read again on a thread. */
const INLINE_LIMIT_MS = 500;
/** With only one, every page would wait for a slow one. */
const MIN_THREADS = 2;
const MAX_THREADS = 8;
const THREAD_HEAP_MB = 2048;

const briefly = <Result>(_url: string, work: () => Result) =>
  withinFairTime<Result | null>(INLINE_LIMIT_MS, work, () => null);

/** Reads pages on this thread until that has cost more than starting others would. A small job never starts one. */
export class PageReader {
  readonly #job: PageJob;
  readonly #prepared: Promise<void>;
  #creditMs = START_MS;
  #pool: Promise<Tinypool> | undefined;

  constructor(job: PageJob) {
    this.#job = job;
    this.#prepared = prepareReading(Object.values(job.types));
  }

  async read(task: ReadTask): Promise<Visit> {
    await this.#prepared;
    return this.#readHere(task) ?? this.#readOnThread(task);
  }

  async close(): Promise<void> {
    await (await this.#pool)?.destroy();
  }

  #readHere(task: ReadTask): Visit | null {
    // A pilot or a try reads one page at a time, which no thread would speed up.
    if (this.#creditMs < 0 && !this.#job.countsAll) return null;
    const startedAt = performance.now();
    const before = process.cpuUsage();
    const visit = offTheClock(() => readWithin<null>(briefly, task, this.#job));
    // The clock also counts a busy machine's other programs, and the processor's time also counts our other threads.
    const costMs = Math.min(performance.now() - startedAt, process.cpuUsage(before).user / 1000);
    this.#creditMs = Math.min(START_MS, this.#creditMs + HANDOVER_MS - costMs);
    return visit;
  }

  async #readOnThread(task: ReadTask): Promise<Visit> {
    this.#pool ??= import('tinypool').then(
      ({ Tinypool }) =>
        new Tinypool({
          filename: pathToFileURL(packageFile('dist/crawl/read/thread.js')).href,
          workerData: this.#job,
          minThreads: 1,
          maxThreads: Math.min(Math.max(availableParallelism(), MIN_THREADS), MAX_THREADS),
          idleTimeout: 60_000,
          resourceLimits: { maxOldGenerationSizeMb: THREAD_HEAP_MB },
        }),
    );
    return (await this.#pool).run(task, { transferList: this.#movable(task) }).catch((error) => {
      if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      return { outcome: unread('failed', 'error', `Reading it took over ${THREAD_HEAP_MB} MB.`), copy: null };
    });
  }

  /** Nothing else holds a body that came by plain HTTP, so it moves to the thread, unless it shares its memory. */
  #movable({ copy }: ReadTask): ArrayBuffer[] {
    if ('packed' in copy || this.#job.driver !== 'fast') return [];
    return copy.body.length === copy.body.buffer.byteLength ? [copy.body.buffer as ArrayBuffer] : [];
  }
}
