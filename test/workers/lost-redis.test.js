import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { describeWithRedis, startRedis } from '../support/redis.js';
import { chairs, items, never, setUp, until } from './fleet.js';

describeWithRedis('when Redis fails a run on workers', () => {
  test('a Redis restart interrupts the run, sends nothing meanwhile, and the same worker serves the rest', async () => {
    const { shop, fleet, project, workers } = await setUp();
    shop.turn = ({ id }) => id > 3 && never();
    const run = project.run();
    await until(() => items(shop).length === 4);
    await fleet.redis.stop();
    expect(await run.done).toMatchObject({ code: 3, stderr: expect.stringContaining('Redis at') });
    await until(() => workers[0].output().includes('is unavailable'));
    expect((await project.cli('status')).stdout).toContain('interrupted');
    expect(items(shop)).toHaveLength(4);

    shop.turn = () => {};
    await fleet.redis.start();
    expect(await project.runHere()).toMatchObject({ outcome: 'accepted' });
    expect(await project.names()).toEqual(chairs(10));
    expect(await workers[0].stop('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
  });

  test.each([
    ['its job', (fleet) => fleet.jobs()],
    ['the list of jobs', () => ['mayfetch:queue:turns:wait']],
  ])('a run whose Redis has dropped %s ends, and names the policy if that evicts', async (_, keysOf) => {
    const { shop, fleet, project } = await setUp({ workers: 0 });
    const client = fleet.client();
    for (const [policy, code] of [
      ['noeviction', 'STORE_UNAVAILABLE'],
      ['allkeys-lru', 'BAD_STORE'],
    ]) {
      const ended = project.runHere().catch((error) => error);
      await until(async () => (await fleet.jobs()).length);
      await client
        .multi()
        .config('SET', 'maxmemory-policy', policy)
        .del(await keysOf(fleet))
        .exec();
      expect(await ended).toMatchObject({ code });
    }
    await expect(project.runHere()).rejects.toThrow('Set maxmemory-policy to noeviction');
    expect(shop.pages()).toEqual([]);
  });

  test('a worker does not start on a Redis that evicts', async () => {
    const { url } = await startRedis(['--maxmemory-policy', 'volatile-lru']);
    expect(await runCli(['worker', url])).toMatchObject({ code: 2, stderr: expect.stringContaining('noeviction') });
  });
});
