import { expect, test } from 'vitest';
import { openStore } from '../../dist/store/open.js';
import { testGate } from '../support/gate.js';
import { describeWithRedis, startRedis } from '../support/redis.js';
import { serve } from '../support/server.js';

/** As parsing a heavy page does, but without using a core. */
const blockLoop = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

test("time in which our own loop is blocked is neither the site's latency nor its timeout", async () => {
  const server = await serve({ '/page': () => blockLoop(1200) && 'ok' });
  const gate = await testGate();
  const { status, latencyMs } = await gate.read(server.url('/page'), { timeoutMs: 1000, resend: false });
  expect(status).toBe(200);
  expect(latencyMs).toBeLessThan(600);
});

test('the time that a site takes is its latency', async () => {
  const server = await serve({ '/page': () => new Promise((answer) => setTimeout(answer, 400, 'ok')) });
  expect((await (await testGate()).read(server.url('/page'))).latencyMs).toBeGreaterThan(200);
});

describeWithRedis('with Redis', () => {
  test('nor is it taken for a Redis that does not answer', async () => {
    const store = await openStore((await startRedis()).url);
    const reading = store.read('key');
    await new Promise(process.nextTick);
    blockLoop(3200);
    await expect(reading.finally(() => store.close())).resolves.toMatchObject({ state: undefined });
  });
});
