import { Redis } from 'ioredis';
import { pilot } from 'mayfetch/scrape';
import { expect, onTestFinished, vi } from 'vitest';
import { jsonLines, startCli } from '../support/cli.js';
import { startRedis } from '../support/redis.js';
import { shopProject } from '../support/shop.js';

export const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 20 });

/** Starts the command for the length of a test. `output()` is all that it has printed so far. */
function launch(args, options) {
  const started = startCli(args, options);
  let output = '';
  for (const stream of [started.child.stdout, started.child.stderr]) {
    stream.on('data', (text) => {
      output += text;
    });
  }
  const stop = (signal) => {
    started.child.kill(signal);
    return started.done;
  };
  onTestFinished(() => stop('SIGKILL'));
  return { ...started, stop, output: () => output };
}

/** A Redis of the test's own, and the means to start workers and runs on it. */
export async function startFleet({ password } = {}) {
  const redis = await startRedis(password ? ['--requirepass', password] : []);
  const store = password ? redis.url.replace('//', `//:${password}@`) : redis.url;
  return {
    redis,
    store,
    async worker(...args) {
      const worker = launch(['worker', store, ...args]);
      await until(() => worker.output().includes('Taking pages'));
      return worker;
    },
    /** A project that has passed its pilot, with the shop's log emptied. */
    async project(shop, changes) {
      const project = shopProject(shop, { store, pilot: { pages: 4 }, keepPages: false, ...changes });
      expect(await pilot(project.file)).toMatchObject({ outcome: 'passed' });
      shop.log.length = 0;
      return {
        ...project,
        run: (...args) => launch(['run', '--workers', ...args], { cwd: project.cwd }),
        schedule: (...args) => launch(['schedule', '--json', ...args], { cwd: project.cwd }),
        names: async () =>
          jsonLines((await project.cli('export', '--format', 'jsonl')).stdout)
            .map(({ name }) => name)
            .sort(),
      };
    },
    client() {
      const client = new Redis(store, { protocol: 2 });
      onTestFinished(() => client.disconnect());
      return client;
    },
  };
}

export const chairs = (count) => Array.from({ length: count }, (_, index) => `Chair ${index + 1}`).sort();
