import type { ChainableCommander } from 'ioredis';
import { connectRedis, type RedisConnection } from '../../../store/redis-connection.js';

/** One connection for commands, and one that listens on a channel. A process that dies stops listening at once. */
export interface Links {
  readonly redis: RedisConnection;
  readonly listener: RedisConnection;
  /** Sends several commands in one round trip, and gives their answers. */
  batch(commands: (pipeline: ChainableCommander) => ChainableCommander): Promise<unknown[]>;
  /** Whether a key exists, and someone listens on the channel of the same name. */
  isAlive(key: string): Promise<boolean>;
  close(): void;
}

export async function openLinks(location: string): Promise<Links> {
  const redis = await connectRedis(location);
  const listener = await connectRedis(location).catch((error) => {
    redis.close();
    throw error;
  });
  const batch: Links['batch'] = (commands) =>
    redis.send(async () =>
      ((await commands(redis.client.pipeline()).exec()) ?? []).map(([error, answer]) => {
        if (error) throw error;
        return answer;
      }),
    );
  return {
    redis,
    listener,
    batch,
    async isAlive(key) {
      const [exists, listeners] = await batch((pipeline) => pipeline.exists(key).pubsub('NUMSUB', key));
      return exists === 1 && (listeners as [string, number])[1] > 0;
    },
    close() {
      redis.close();
      listener.close();
    },
  };
}
