import { setTimeout as sleep } from 'node:timers/promises';
import { openGate } from 'mayfetch/gate';
import { expect, test } from 'vitest';
import { jsonLines } from '../support/cli.js';
import { describeWithRedis } from '../support/redis.js';
import { serveShop } from '../support/shop.js';
import { chairs, startFleet, until } from './fleet.js';

/** A daily schedule whose time is about to come. */
function soon() {
  const time = new Date(Date.now() + 10_000);
  return { schedule: { cron: `${time.getUTCSeconds()} ${time.getUTCMinutes()} ${time.getUTCHours()} * * *` } };
}

const eventsOf = (scheduler) => jsonLines(scheduler.output()).map(({ event }) => event);
const told = (scheduler, event) => until(() => eventsOf(scheduler).includes(event));

describeWithRedis('a schedule on workers', () => {
  test('a run waits for a worker, which then reads every page', async () => {
    const [shop, fleet] = await Promise.all([serveShop({ products: 5 }), startFleet({ password: 'hunter2' })]);
    const project = await fleet.project(shop, { schedule: { cron: '* * * * * *' } });
    const scheduler = project.schedule('--workers');
    await told(scheduler, 'no-worker');
    expect(shop.pages()).toEqual([]);
    project.edit({ schedule: { cron: '0 0 29 2 *' } });
    const worker = await fleet.worker();
    await told(scheduler, 'ended');
    expect(await project.names()).toEqual(chairs(5));
    expect((await worker.stop('SIGTERM')).stdout).toContain('after 6 pages');
    expect(shop.pages()).toHaveLength(6);
    expect(await scheduler.stop('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
    expect(scheduler.output()).not.toContain('hunter');
  });

  test.each(['at its time', 'during it'])('a run goes on once Redis is back from an outage %s', async (when) => {
    const [shop, fleet] = await Promise.all([serveShop({ products: 5 }), startFleet()]);
    const [project] = await Promise.all([
      fleet.project(shop, { schedule: { cron: '* * * * * *' }, rate: { interval: '0s', concurrency: 1 } }),
      fleet.worker(),
    ]);
    if (when === 'at its time') project.edit(soon());
    shop.turn = ({ id }) => id === 3 && new Promise(() => {});
    const scheduler = project.schedule('--workers');
    await (when === 'during it' ? until(() => shop.pages().includes('/catalog/item/3')) : told(scheduler, 'waiting'));
    // Only resuming can end the run now: no later time comes.
    if (when === 'during it') project.edit({ schedule: { cron: '0 0 29 2 *' } });
    await fleet.redis.stop();
    await told(scheduler, 'error');

    shop.turn = () => {};
    await fleet.redis.start();
    await told(scheduler, 'ended');
    expect(await project.names()).toEqual(chairs(5));
    expect(shop.pages().filter((path) => path === '/catalog/item/1')).toHaveLength(1);
  });

  test.each([
    ['the scheduler', []],
    ['a worker', ['--workers']],
  ])('a Retry-After that %s saw outlasts a Redis that comes back empty', async (_, flags) => {
    const [shop, fleet] = await Promise.all([serveShop(), startFleet()]);
    const changes = { schedule: { cron: '* * * * * *' }, rate: { interval: '0s', concurrency: 1 } };
    const [project] = await Promise.all([fleet.project(shop, changes), fleet.worker()]);
    shop.turn = () => ({ status: 429, headers: { 'retry-after': '120' } });
    const client = fleet.client();
    const scheduler = project.schedule(...flags);
    await until(() => shop.pages().length === 1);
    await sleep(500);
    await fleet.redis.stop();
    await told(scheduler, 'error');
    if (flags.length > 0) await scheduler.stop('SIGKILL');

    shop.log.length = 0;
    await fleet.redis.start();
    await until(async () => (await client.keys('mayfetch:entry:*').catch(() => [])).length > 0);
    const gate = await openGate({ agent: 'OtherBot', contact: 'https://example.com/bot', store: fleet.store });
    await expect(
      gate.fetch(shop.url('/'), { signal: AbortSignal.timeout(1500) }).finally(gate.close),
    ).rejects.toThrow();
    expect(shop.log).toEqual([]);
  });
});
