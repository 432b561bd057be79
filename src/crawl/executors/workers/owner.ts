import { randomUUID } from 'node:crypto';
import { Queue } from 'bullmq';
import { MayfetchError } from '../../../errors.js';
import { TRUSTED_MS } from '../../../gate/robots-cache.js';
import type { Gate } from '../../../gate/types.js';
import { sleep, untilAborted } from '../../../gate/waiting.js';
import type { PageJob, PageRequest, Unchanged, Visit } from '../../../model/page.js';
import type { LoggedRequest } from '../../../model/run.js';
import type { Project } from '../../../project/types.js';
import { isRead, siteOf } from '../../../review/sites.js';
import { unavailable } from '../../../store/failures.js';
import type { Executor } from '../types.js';
import { type Links, openLinks } from './links.js';
import {
  type Description,
  FORMAT,
  HEARTBEAT_MS,
  LEASE_MS,
  NO_WORKER,
  type Order,
  portable,
  QUEUE,
  type Reply,
  redisLocation,
  repliesKey,
  runKey,
  workersKey,
} from './protocol.js';

const PAGES_AT_ONCE = 4096;
const REPLIES_AT_ONCE = 64;

/** Hands each page to whichever worker is free. */
export async function workerExecutor(job: PageJob, { rate, store }: Project, gate: Gate): Promise<Executor> {
  const reader = new WorkerExecutor(await openLinks(redisLocation(store)), gate);
  try {
    await reader.announce({ format: FORMAT, job: portable(job), rate: { ...rate, basis: null } });
    return reader;
  } catch (error) {
    await reader.close();
    throw error;
  }
}

class WorkerExecutor implements Executor {
  readonly capacity = PAGES_AT_ONCE;
  waiting: Executor['waiting'] = null;
  /** New for each attempt, so that nothing left over from a killed owner can be taken for this one's. */
  readonly #run = randomUUID();
  readonly #links: Links;
  readonly #gate: Gate;
  readonly #workers: string;
  readonly #queue: Queue<Order>;
  readonly #pending = new Map<number, (reply: Reply) => void>();
  readonly #requests: LoggedRequest[] = [];
  readonly #broken = new AbortController();
  #lastId = 0;
  #heartbeat: NodeJS.Timeout | undefined;
  #withdrawn: Promise<unknown> | undefined;
  #isCollecting = false;
  #hasNews = false;

  constructor(links: Links, gate: Gate) {
    this.#links = links;
    this.#gate = gate;
    this.#workers = workersKey(links.redis.client.options.db);
    this.#queue = new Queue<Order>(QUEUE.name, {
      connection: links.redis.client,
      prefix: QUEUE.prefix,
      skipVersionCheck: true,
      streams: { events: { maxLen: 100 } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    });
    // The command that met the error reports it.
    this.#queue.on('error', () => {});
  }

  async announce(description: Description): Promise<void> {
    const { redis, listener } = this.#links;
    const key = runKey(this.#run);
    listener.client.on('message', () => void this.#collect());
    // Workers take a silent channel for a dead owner and drop its pages, so there is no going on after this.
    listener.client.once('close', () => this.#lose());
    await listener.send(() => listener.client.subscribe(key));
    await redis.send(() => redis.client.set(key, JSON.stringify(description), 'PX', LEASE_MS));
    this.#heartbeat = setInterval(() => this.#beat().catch((error) => this.#broken.abort(error)), HEARTBEAT_MS);
  }

  async visit(request: PageRequest, signal: AbortSignal): Promise<Visit | Unchanged> {
    signal.throwIfAborted();
    this.#broken.signal.throwIfAborted();
    const id = ++this.#lastId;
    const replied = new Promise<Reply>((resolve) => this.#pending.set(id, resolve));
    const queued = this.#links.redis.send(() =>
      this.#queue.add('page', { run: this.#run, id, request }, { jobId: this.#jobId(id) }),
    );
    const reply = await untilAborted(
      queued.then(() => replied),
      signal,
      this.#broken.signal,
    ).catch((error) => {
      void (signal.aborted ? this.#cancel(id) : this.#withdraw());
      throw error;
    });
    if ('error' in reply) throw new MayfetchError(reply.error.code, reply.error.message);
    if (reply.robots) await this.#catchUp(request.url, reply.robots, signal);
    if ('unchanged' in reply.result) return reply.result;
    const { outcome, copy } = reply.result;
    return { outcome, copy: copy && { ...copy, packed: Buffer.from(copy.packed, 'base64') } };
  }

  takeRequests(): LoggedRequest[] {
    return this.#requests.splice(0);
  }

  async close(): Promise<void> {
    const { redis } = this.#links;
    await this.#withdraw();
    // A job that cannot be removed now is dropped by the first worker to meet it.
    await Promise.allSettled(
      [...this.#pending.keys()].map((id) => redis.send(() => this.#queue.remove(this.#jobId(id)))),
    );
    await this.#queue.close().catch(() => {});
    this.#links.close();
  }

  async #cancel(id: number): Promise<void> {
    const { redis } = this.#links;
    await Promise.allSettled([
      redis.send(() => this.#queue.remove(this.#jobId(id))),
      redis.send(() => redis.client.publish(this.#workers, `${this.#run} ${id}`)),
    ]);
  }

  #jobId(id: number): string {
    return `${this.#run}-${id}`;
  }

  /** A rule that the owner has yet to see would make the run skip the page, where it should pause. */
  async #catchUp(url: string, sha256: string, signal: AbortSignal): Promise<void> {
    const site = await siteOf(this.#gate, new URL(url).origin, { signal });
    if (isRead(site) && site.version.sha256 !== sha256) await sleep(TRUSTED_MS + 50, [signal]);
  }

  async #beat(): Promise<void> {
    const { redis, isAlive } = this.#links;
    if ((await redis.send(() => redis.client.pexpire(runKey(this.#run), LEASE_MS))) === 0) return this.#lose();
    this.waiting = (await isAlive(this.#workers)) ? null : { reason: NO_WORKER, until: null };
    await this.#collect();
  }

  /** Replies wait in a list, and the channel only nudges: Redis cuts off a subscriber that falls behind. */
  async #collect(): Promise<void> {
    const { redis } = this.#links;
    this.#hasNews = true;
    if (this.#isCollecting) return;
    this.#isCollecting = true;
    try {
      while (this.#hasNews) {
        this.#hasNews = false;
        const texts = (await redis.send(() => redis.client.lpop(repliesKey(this.#run), REPLIES_AT_ONCE))) ?? [];
        this.#hasNews ||= texts.length === REPLIES_AT_ONCE;
        for (const text of texts) {
          const reply: Reply = JSON.parse(text);
          this.#requests.push(...reply.requests);
          // A page that was redone can be answered twice. Only the first answer finds anyone waiting.
          this.#pending.get(reply.id)?.(reply);
          this.#pending.delete(reply.id);
        }
      }
    } catch (error) {
      this.#broken.abort(error);
    } finally {
      this.#isCollecting = false;
    }
  }

  #lose(): void {
    this.#broken.abort(unavailable(this.#links.redis.name, 'lost touch with this run. Run it again to resume.'));
  }

  /** Tells every worker to drop the run's pages. If Redis cannot be told, they find the owner gone for themselves. */
  #withdraw(): Promise<unknown> {
    clearInterval(this.#heartbeat);
    this.#withdrawn ??= this.#links
      .batch((pipeline) => pipeline.del(runKey(this.#run), repliesKey(this.#run)).publish(this.#workers, this.#run))
      .catch(() => {});
    return this.#withdrawn;
  }
}
