import { setTimeout as sleep } from 'node:timers/promises';
import { parseState, unavailable } from './failures.js';
import { decodeEntry, encodeEntry, type Seen } from './redis-entries.js';
import { joinRedis } from './redis-held.js';
import type { Change, Store } from './types.js';

const CONFLICT_WAIT_MS = 10_000;
const EAGER_ATTEMPTS = 4;

interface Update {
  readonly change: Change<unknown, unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

export async function openRedisStore(location: string): Promise<Store> {
  const { name, entries, close } = await joinRedis(location);
  const queues = new Map<string, Update[]>();

  function stateOf<State>({ stored, now }: Seen): State | undefined {
    const entry = stored ? decodeEntry(stored, name) : undefined;
    return entry && entry.expiresAt >= now ? parseState<State>(entry.json, name) : undefined;
  }

  /** Runs the changes in turn. Their callers hear nothing until the last state is safely stored. */
  function apply(batch: Update[], { stored, now }: Seen): { next: string; answers: (() => void)[] } {
    let next = stored;
    const answers = batch.map(({ change, resolve, reject }) => {
      try {
        const { result, write } = change(stateOf({ stored: next, now }), now);
        if (write !== undefined) next = write ? encodeEntry(write, now) : '';
        return () => resolve(result);
      } catch (error) {
        return () => reject(error);
      }
    });
    return { next, answers };
  }

  /** Tries to commit in one round trip. Failing that, gives the entry as it is. */
  async function guessed(key: string, batch: Update[]): Promise<(() => void)[] | Seen> {
    const guess = entries.guess(key);
    if (!guess) return entries.get(key);
    const { next, answers } = apply(batch, guess);
    const reply = await entries.swap(key, guess.stored, next, guess.now);
    if (!reply.isSet) return reply;
    // What was decided for a time holds only once that has come. A guess is rounded up by as much as 2 ms.
    if (guess.now > reply.now + 2) await sleep(guess.now - reply.now);
    return answers;
  }

  async function commit(key: string, batch: Update[]): Promise<(() => void)[]> {
    const deadline = performance.now() + CONFLICT_WAIT_MS;
    let seen = await guessed(key, batch);
    if (Array.isArray(seen)) return seen;
    for (let attempt = 1; performance.now() < deadline; attempt++) {
      const { next, answers } = apply(batch, seen);
      if (next === seen.stored) return answers;
      const reply = await entries.swap(key, seen.stored, next);
      if (reply.isSet) return answers;
      seen = reply;
      if (attempt % EAGER_ATTEMPTS === 0) {
        await sleep(Math.random() * 10);
        seen = await entries.get(key);
      }
    }
    throw unavailable(name, 'is too busy to take a change. Run fewer processes against one host.');
  }

  /** One commit at a time for each key, taking all that queued meanwhile: one or two round trips, however many there are. */
  async function drain(key: string, queue: Update[]): Promise<void> {
    while (queue.length > 0) {
      const batch = queue.splice(0);
      try {
        for (const answer of await commit(key, batch)) answer();
      } catch (error) {
        for (const { reject } of [...batch, ...queue.splice(0)]) reject(error);
      }
    }
    queues.delete(key);
  }

  const store: Store = {
    update: <State, Result>(key: string, change: Change<State, Result>) =>
      new Promise<Result>((resolve, reject) => {
        const update = { change, resolve, reject } as Update;
        const queue = queues.get(key) ?? [];
        queue.push(update);
        if (queues.has(key)) return;
        queues.set(key, queue);
        void drain(key, queue);
      }),
    async read<State>(key: string) {
      const seen = await entries.get(key);
      return { state: stateOf<State>(seen), now: seen.now };
    },
    async *entries<State>(prefix: string) {
      for await (const keys of entries.keys(prefix)) {
        const page = await Promise.all(keys.map(async (key) => [key, stateOf<State>(await entries.get(key))] as const));
        for (const [key, state] of page) if (state !== undefined) yield [key, state] as const;
      }
    },
    async close() {
      // An empty change queues behind those in flight, so that a lease given back just now is not lost.
      await Promise.allSettled([...queues.keys()].map((key) => store.update(key, () => ({ result: undefined }))));
      close();
    },
  };
  return store;
}
