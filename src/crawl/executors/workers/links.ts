import type { Redis } from 'ioredis';
import { connectRedis, type RedisConnection } from '../../../store/redis-connection.js';

/** One connection for commands, and one that listens. */
export interface Links {
  readonly redis: RedisConnection;
  readonly listener: Redis;
  subscribe(channel: string): Promise<unknown>;
  close(): void;
}

export async function openLinks(location: string): Promise<Links> {
  const redis = await connectRedis(location);
  const listening = await connectRedis(location).catch((error) => {
    redis.close();
    throw error;
  });
  const listener = listening.client.setMaxListeners(0);
  return {
    redis,
    listener,
    // Its own `send` would ask for the eviction policy, which a connection that listens may not do.
    subscribe: (channel) => redis.send(() => listener.subscribe(channel)),
    close() {
      redis.close();
      listening.close();
    },
  };
}
