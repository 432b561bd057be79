import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fakeClock } from '../support/clock.js';
import { tempFolder } from '../support/files.js';
import { failure, testGate } from '../support/gate.js';
import { pagesIn } from '../support/rates.js';
import { serve } from '../support/server.js';

const HOUR = 3_600_000;
const ROUTES = { '/page': 'ok', '/busy': { status: 429, headers: { 'retry-after': '30' } } };
const sqlite = () => join(tempFolder(), 'store.sqlite');

describe.each([
  ['SQLite', sqlite],
  ['memory', () => 'memory'],
])('on %s', (_, newStore) => {
  test.each([60_000, 48 * HOUR, -HOUR])('a step of %i ms leaves a 30 s pause 30 s long', async (stepMs) => {
    const clock = fakeClock();
    const [server, gate] = [await serve(ROUTES), await testGate({ store: newStore(), maxWaitMs: 2000 })];
    await gate.read(server.url('/busy'), { resend: false });
    clock.step(stepMs);
    const { retryAt } = await failure(gate.read(server.url('/page')));
    expect(retryAt - Date.now()).toBeGreaterThan(20_000);
    expect(retryAt - Date.now()).toBeLessThanOrEqual(30_000);
    expect(pagesIn(server.log)).toHaveLength(1);
    clock.pass(30_000);
    expect((await gate.read(server.url('/page'))).status).toBe(200);
  });

  test('a step back holds up no page, and keeps no old robots.txt', async () => {
    const clock = fakeClock();
    const routes = { ...ROUTES };
    const [server, gate] = [await serve(routes), await testGate({ store: newStore(), intervalMs: 20 })];
    await gate.read(server.url('/page'));
    routes['/robots.txt'] = 'User-agent: *\nDisallow: /busy';
    clock.step(-HOUR);
    expect((await gate.read(server.url('/page'))).status).toBe(200);
    expect((await gate.check(server.url('/busy'))).allowed).toBe(false);
  });
});

test('two gates on one store allow for a step once', async () => {
  const clock = fakeClock();
  const [server, options] = [await serve(ROUTES), { store: sqlite(), maxWaitMs: 2000 }];
  const gates = [await testGate(options), await testGate(options)];
  await gates[0].read(server.url('/busy'), { resend: false });
  clock.step(60_000);
  for (const gate of [gates[1], gates[0], gates[1]]) {
    const { retryAt } = await failure(gate.read(server.url('/page')));
    expect(retryAt - Date.now()).toBeGreaterThan(20_000);
    expect(retryAt - Date.now()).toBeLessThanOrEqual(30_000);
  }
});
