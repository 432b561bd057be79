import { appendFileSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonLines } from '../support/cli.js';
import { html, productPage, serveShop, shopProject } from '../support/shop.js';

const SLOW = { timeout: 180_000 };

const redesigned = (id) =>
  html(
    `<article class="pdp"><h2 class="title">Chair ${id}</h2><b class="cost">€${id}.50</b><img class="hero" src="/img/${id}.jpg"></article>`,
  );

/** A shop that has been scraped once, and then answers as `turn` does. */
async function changedShop(turn, changes) {
  const shop = await serveShop({ products: 14 });
  const project = shopProject(shop, changes);
  const records = async () => jsonLines((await project.cli('export', '--format', 'jsonl')).stdout);
  expect((await project.cli('run')).code).toBe(0);
  const accepted = await records();
  shop.turn = turn;
  return { shop, ...project, accepted, records };
}

test.each([
  ['every page', () => true],
  ['every other page', (id) => id % 2 === 0],
])('a new layout on %s is mended with no request, and only when asked', SLOW, async (_, isChanged) => {
  const { shop, cli, file, accepted, records } = await changedShop(({ id }) => id && isChanged(id) && redesigned(id));
  appendFileSync(file, '# Ask Ann before changing this.\n');
  expect((await cli('run')).code).not.toBe(0);
  const [text, requests] = [readFileSync(file, 'utf8'), shop.log.length];
  expect(await cli('repair')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/fields\.price\n.*\n.*\.cost.*\n +right on (\d+) of \1 pages/),
  });
  expect(readFileSync(file, 'utf8')).toBe(text);
  expect((await cli('repair', '--write')).code).toBe(0);
  expect(shop.log).toHaveLength(requests);
  expect(readFileSync(file, 'utf8')).toMatch(/# Ask Ann before changing this.\n$/);
  expect((await cli('run')).code).toBe(0);
  expect(await records()).toEqual(accepted);
});

test('a field that is gone is named, and left as it is', SLOW, async () => {
  const { cli, file } = await changedShop(
    ({ id }) => id && html(`<main class="product"><h1>Chair ${id}</h1><img class="photo" src="/img/${id}.jpg"></main>`),
  );
  await cli('run');
  const text = readFileSync(file, 'utf8');
  expect(await cli('repair', '--write')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/fields\.price\n.*\n.*gone/),
  });
  expect(readFileSync(file, 'utf8')).toBe(text);
});

test('an optional field that an accepted run lost is mended from the run before', SLOW, async () => {
  const { cli } = await changedShop(
    ({ id }) => id && { ...productPage(id), body: productPage(id).body.replace('photo', 'hero') },
  );
  expect((await cli('run')).code).toBe(0);
  const { findings } = JSON.parse((await cli('repair', '--json')).stdout);
  expect(findings).toMatchObject([
    { path: ['pages', 'product', 'fields', 'image'], to: { css: '.hero', attribute: 'src' } },
  ]);
});

test('with no pages kept, a few are fetched', SLOW, async () => {
  const { shop, cli } = await changedShop(({ id }) => id && redesigned(id), { keepPages: false });
  await cli('run');
  const requests = shop.pages().length;
  expect((await cli('repair', '--write')).code).toBe(0);
  expect(shop.pages().length - requests).toBe(7);
  expect((await cli('run')).code).toBe(0);
});

test('nothing is proposed before a run is accepted, or after one that nothing has followed', SLOW, async () => {
  const { cli } = shopProject(await serveShop({ products: 3 }));
  expect(await cli('repair')).toMatchObject({ code: 1, stderr: expect.stringContaining('No run has been accepted') });
  await cli('run');
  expect(await cli('repair')).toMatchObject({ code: 0, stdout: expect.stringContaining('nothing to compare') });
});
