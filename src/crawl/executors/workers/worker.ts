import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, Worker } from 'bullmq';
import { onAbort } from '../../../gate/waiting.js';
import { unread } from '../../../model/page.js';
import { holdRedis, releaseRedis } from '../../../store/redis-held.js';
import { Assignment } from './assignment.js';
import { Capacity } from './capacity.js';
import { type Links, openLinks } from './links.js';
import {
  type Answer,
  HEARTBEAT_MS,
  LEASE_MS,
  type Order,
  QUEUE,
  type Reply,
  redisLocation,
  repliesKey,
  runKey,
  workersKey,
} from './protocol.js';

export interface WorkerOptions {
  readonly store: string | undefined;
  readonly concurrency: number;
  readonly signal: AbortSignal;
  /** Hears that the worker is ready, and that Redis has gone or come back. */
  readonly onNews: (sentence: string) => void;
}

/** A killed worker's page is queued again within its lock's time and two checks: 10 s. */
const LOCK_MS = 6000;
const STALL_CHECK_MS = 2000;
/** A page that has outlasted this many workers may be what ended them. */
const MAX_LOST_WORKERS = 5;
const RETRY_MS = 500;
const STOP_GRACE_MS = 2000;

/** Reads any run's pages until the signal fires. Returns how many it read. */
export async function serve(options: WorkerOptions): Promise<number> {
  const store = redisLocation(options.store);
  const links = await openLinks(store);
  try {
    await holdRedis(store);
    return await new PageWorker(links, store, options).serve();
  } finally {
    links.close();
    await releaseRedis();
  }
}

class PageWorker {
  readonly #links: Links;
  readonly #store: string;
  readonly #options: WorkerOptions;
  readonly #worker: Worker<Order>;
  readonly #capacity: Capacity;
  readonly #assignments = new Map<string, Assignment>();
  readonly #inHand = new Map<Job<Order>, Promise<unknown>>();
  #pages = 0;

  constructor(links: Links, store: string, options: WorkerOptions) {
    this.#links = links;
    this.#store = store;
    this.#options = options;
    const { host, port, db, username, password, tls } = links.redis.client.options;
    this.#worker = new Worker<Order>(QUEUE.name, null, {
      connection: { host, port, db, username, password, tls, protocol: 2, retryStrategy: () => RETRY_MS },
      prefix: QUEUE.prefix,
      skipVersionCheck: true,
      lockDuration: LOCK_MS,
      stalledInterval: STALL_CHECK_MS,
      // BullMQ would fail the job with no word to its owner.
      maxStalledCount: Number.MAX_SAFE_INTEGER,
    });
    // BullMQ retries by itself, and its errors can quote a command with a password. The heartbeat reports an outage.
    this.#worker.on('error', () => {});
    this.#capacity = new Capacity(options.concurrency);
  }

  async serve(): Promise<number> {
    const { redis, listener } = this.#links;
    const { signal } = this.#options;
    const key = workersKey(redis.client.options.db);
    try {
      listener.client.on('message', (_, message: string) => {
        const [run = '', id] = message.split(' ');
        if (id) this.#assignments.get(run)?.cancel(Number(id));
        else this.#assignments.get(run)?.stop({ isOver: true });
      });
      await listener.send(() => listener.client.subscribe(key));
      await this.#worker.startStalledCheckTimer();
      await Promise.race([
        this.#takeJobs(),
        this.#keepAlive(key),
        new Promise((resolve) => onAbort([signal], resolve)),
      ]);
    } finally {
      await this.#close();
    }
    return this.#pages;
  }

  async #keepAlive(key: string): Promise<void> {
    const { redis } = this.#links;
    const { signal, onNews } = this.#options;
    for (let last = ''; !signal.aborted; await sleep(HEARTBEAT_MS, null, { ref: false })) {
      const news = await redis
        .send(() => redis.client.set(key, '1', 'PX', LEASE_MS))
        .then(
          () => `Taking pages from ${redis.name}.`,
          () => `${redis.name} is unavailable. Nothing is sent until it is back.`,
        );
      if (news !== last && !signal.aborted) onNews(news);
      last = news;
      const jobs = [...this.#inHand.keys()];
      if (jobs.length === 0) continue;
      this.#worker
        .extendJobLocks(
          jobs.map(({ id }) => `${id}`),
          jobs.map(({ token }) => `${token}`),
          LOCK_MS,
        )
        .catch(() => {});
    }
  }

  /** BullMQ's own loop would count a page that only waits for a permit as work. */
  async #takeJobs(): Promise<void> {
    const { signal } = this.#options;
    while (!signal.aborted) {
      const job = await this.#worker.getNextJob(randomUUID()).catch(() => sleep(RETRY_MS));
      if (!job) continue;
      // If Redis cannot be told, the job's lock runs out, and it is queued again.
      const ending = this.#process(job)
        .then<unknown>((isDone) =>
          isDone ? job.moveToCompleted(null, `${job.token}`, false) : job.moveToWait(job.token),
        )
        .catch(() => {})
        .finally(() => this.#inHand.delete(job));
      this.#inHand.set(job, ending);
      await this.#capacity.room();
    }
  }

  /** False where the job has to go back to the queue. */
  async #process(job: Job<Order>): Promise<boolean> {
    if (this.#options.signal.aborted) return false;
    const { run, id, request } = job.data;
    const assignment = this.#assignmentFor(run);
    const outcome =
      job.stalledCounter >= MAX_LOST_WORKERS
        ? abandoned()
        : await this.#capacity.holding(request.url, () => assignment.read(id, request));
    if (assignment.isOver || assignment.isCancelled(id)) return true;
    if (outcome && (await this.#reply(run, { ...outcome, id, requests: assignment.requests.splice(0) }))) return true;
    if (!this.#options.signal.aborted) await sleep(RETRY_MS);
    return false;
  }

  #assignmentFor(run: string): Assignment {
    const known = this.#assignments.get(run);
    if (known) return known;
    const assignment = new Assignment(run, this.#links, this.#store, this.#capacity);
    this.#assignments.set(run, assignment);
    void assignment.closed.then(() => this.#assignments.delete(run));
    return assignment;
  }

  async #reply(run: string, reply: Reply): Promise<boolean> {
    const key = repliesKey(run);
    try {
      await this.#links.batch((pipeline) =>
        pipeline
          .rpush(key, JSON.stringify(reply))
          .pexpire(key, 2 * LEASE_MS)
          .publish(runKey(run), ''),
      );
    } catch {
      return false;
    }
    if ('result' in reply) this.#pages++;
    return true;
  }

  /** Takes no more pages, gives those in hand a moment to end, and hands back the rest. */
  async #close(): Promise<void> {
    const idleOrLate = (): Promise<unknown> =>
      Promise.race([Promise.all(this.#inHand.values()), sleep(STOP_GRACE_MS, null, { ref: false })]);
    await idleOrLate();
    const assignments = [...this.#assignments.values()];
    for (const assignment of assignments) assignment.stop({ isOver: false });
    await idleOrLate();
    await Promise.all([this.#worker.close(true), ...assignments.map(({ closed }) => closed)]);
  }
}

function abandoned(): Answer {
  const detail = `${MAX_LOST_WORKERS} workers in turn stopped answering while they held it.`;
  return { result: { outcome: unread('failed', 'error', detail), copy: null } };
}
