import { MayfetchError } from '../../../errors.js';
import type { Gate } from '../../../gate/types.js';
import { onAbort, sleep } from '../../../gate/waiting.js';
import type { PageRequest } from '../../../model/page.js';
import type { LoggedRequest } from '../../../model/run.js';
import { openProjectGate } from '../../../project/project-gate.js';
import { isRead, siteOf } from '../../../review/sites.js';
import { PageReader } from '../../read/reader.js';
import { localExecutor, onRequest } from '../local.js';
import type { Executor } from '../types.js';
import type { Capacity } from './capacity.js';
import type { Links } from './links.js';
import { type Answer, type Description, FORMAT, portable, runKey } from './protocol.js';

/** A killed owner cannot say that it has gone. */
const OWNER_CHECK_MS = 100;
const CANCELLED = new Error('The owner cancelled it.');

/** One run, as a worker sees it: a gate and a page reader that last for as long as its owner does. */
export class Assignment {
  /** Sent, and not yet told to the owner. */
  readonly requests: LoggedRequest[] = [];
  /** Settles once it has ended and let go of everything. */
  readonly closed: Promise<void>;
  /** True once the run is known to be over. Its pages are then dropped, where otherwise they are handed back. */
  isOver = false;
  readonly #stop = new AbortController();
  readonly #pages = new Map<number, AbortController>();
  readonly #closers: (() => Promise<void>)[] = [];
  readonly #tools: Promise<{ readonly gate: Gate; readonly executor: Executor }>;

  constructor(run: string, links: Links, store: string, capacity: Capacity) {
    this.#tools = this.#open(runKey(run), links, store, capacity);
    this.closed = this.#tools
      .then(() => this.#watchOwner(runKey(run), links))
      .catch(() => {})
      .then(async () => {
        this.#stop.abort();
        for (const close of this.#closers.reverse()) await close().catch(() => {});
      });
  }

  /** Cuts off its pages, whether they wait for a permit or are under way. */
  stop({ isOver }: { readonly isOver: boolean }): void {
    this.isOver ||= isOver;
    this.#stop.abort();
  }

  /** Null where the page was cut off, or Redis failed. */
  async read(id: number, request: PageRequest): Promise<Answer | null> {
    const page = this.#pageOf(id);
    const { signal } = page;
    const stopListening = onAbort([this.#stop.signal], () => page.abort());
    try {
      const { gate, executor } = await this.#tools;
      signal.throwIfAborted();
      const result = await executor.visit(request, signal);
      if ('unchanged' in result) return { result };
      const { outcome, copy } = result;
      const site = outcome.cause === 'disallowed' && (await siteOf(gate, new URL(request.url).origin, { signal }));
      return {
        result: { outcome, copy: copy && { ...copy, packed: Buffer.from(copy.packed).toString('base64') } },
        robots: site && isRead(site) ? site.version.sha256 : undefined,
      };
    } catch (error) {
      const code = error instanceof MayfetchError ? error.code : 'WORKER_FAILED';
      if (signal.aborted || code === 'STORE_UNAVAILABLE') return null;
      return { error: { code, message: `A worker cannot read this run's pages. ${(error as Error).message}` } };
    } finally {
      stopListening();
      if (!signal.aborted) this.#pages.delete(id);
    }
  }

  /** The owner no longer wants this page. */
  cancel(id: number): void {
    this.#pageOf(id).abort(CANCELLED);
  }

  isCancelled(id: number): boolean {
    return this.#pages.get(id)?.signal.reason === CANCELLED;
  }

  #pageOf(id: number): AbortController {
    const page = this.#pages.get(id) ?? new AbortController();
    this.#pages.set(id, page);
    return page;
  }

  async #open(key: string, { redis, isAlive }: Links, store: string, capacity: Capacity) {
    const text = (await isAlive(key)) ? await redis.send(() => redis.client.get(key)) : null;
    if (text === null) this.stop({ isOver: true });
    this.#stop.signal.throwIfAborted();
    const { format, job, rate }: Description = JSON.parse(text as string);
    if (format !== FORMAT) {
      const message = `The run has format ${format}, and the worker reads format ${FORMAT}. Install the same mayfetch on both.`;
      throw new MayfetchError('WORKER_FORMAT', message);
    }
    const gate = await openProjectGate({ agent: job.agent, rate, store });
    this.#closers.push(gate.close);
    onRequest(gate, (request) => this.requests.push(request));
    capacity.watch(gate);
    const reader = new PageReader(job);
    const executor = await localExecutor(portable(job), gate, reader);
    this.#closers.push(() => executor.close().finally(() => reader.close()));
    return { gate, executor: job.driver === 'fulljs' ? withinCapacity(executor) : executor };
  }

  async #watchOwner(key: string, { isAlive }: Links): Promise<void> {
    while (await isAlive(key)) await sleep(OWNER_CHECK_MS, [this.#stop.signal]);
    this.isOver = true;
  }
}

/** A browser's page holds a tab even while it waits, so those past the executor's capacity wait their turn outside. */
function withinCapacity(executor: Executor): Executor {
  const open = new Set<Promise<unknown>>();
  return {
    ...executor,
    async visit(request, signal) {
      while (open.size >= executor.capacity) await Promise.race(open).catch(() => {});
      signal.throwIfAborted();
      const reading: ReturnType<Executor['visit']> = executor
        .visit(request, signal)
        .finally(() => open.delete(reading));
      open.add(reading);
      return reading;
    },
  };
}
