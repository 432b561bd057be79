import { join } from 'node:path';
import { openGate } from 'mayfetch/gate';
import { expect, onTestFinished, test } from 'vitest';
import { jsonLines, runCli } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { serve } from '../support/server.js';

async function onNewStore() {
  const store = join(tempFolder(), 'store.sqlite');
  const gate = await openGate({ agent: 'ExampleBot', contact: 'bot@example.com', store, intervalMs: 0 });
  onTestFinished(gate.close);
  return { gate, cli: (...args) => runCli([...args, '--store', store]) };
}

test('shows a host’s rate, its source and its pause', async () => {
  const { gate, cli } = await onNewStore();
  const site = await serve({
    '/robots.txt': 'User-agent: *\nCrawl-delay: 0.2',
    '/a': 'a',
    '/b': { status: 429, headers: { 'retry-after': '3600' } },
  });
  await (await gate.fetch(site.url('/a'))).text();
  expect(jsonLines((await cli('hosts', '--json')).stdout)).toMatchObject([
    { intervalMs: 200, source: 'robots.txt', pause: null },
  ]);
  await expect(gate.fetch(site.url('/b'))).rejects.toMatchObject({ code: 'PAUSED' });
  expect((await cli('hosts')).stdout).toMatch(/slowed by the site .* paused until \S+ it answered 429/);

  const requests = site.log.length;
  expect((await cli('check', site.url('/a'), '--agent', 'ExampleBot')).code).toBe(3);
  expect(site.log).toHaveLength(requests);
});

test('a recorded review lifts the hold, and withdrawing it brings the hold back', async () => {
  const { gate, cli } = await onNewStore();
  const site = await serve({ '/robots.txt': { status: 403 }, '/a': 'a' });
  await expect(gate.fetch(site.url('/a'))).rejects.toMatchObject({ code: 'ACCESS_REVIEW' });
  expect((await cli('hosts')).stdout).toContain('held for an access review');
  expect((await cli('hosts', 'review', site.origin)).code).toBe(2);
  expect(site.paths()).toEqual(['/robots.txt']);

  const allowed = () => expect.poll(async () => (await gate.check(site.url('/a'))).allowed, { timeout: 5000 });
  await cli('hosts', 'review', site.origin, '--note', 'The owner agreed.');
  await allowed().toBe(true);
  await cli('hosts', 'review', site.origin, '--withdraw');
  await allowed().toBe(false);
});

test('check revalidates a cached file, and a running gate learns of the change', async () => {
  const { gate, cli } = await onNewStore();
  const routes = { '/robots.txt': { headers: { 'cache-control': 'max-age=86400' }, body: '' } };
  const site = await serve(routes);
  expect((await gate.check(site.url('/a'))).allowed).toBe(true);
  routes['/robots.txt'] = 'User-agent: *\nDisallow: /a';
  expect((await cli('check', site.url('/a'), '--agent', 'ExampleBot')).code).toBe(1);
  await expect.poll(async () => (await gate.check(site.url('/a'))).allowed, { timeout: 5000 }).toBe(false);
});
