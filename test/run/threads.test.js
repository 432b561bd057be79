import { readFileSync } from 'node:fs';
import { pilot, run, writeReport } from 'mayfetch/scrape';
import { expect, onTestFinished, test } from 'vitest';
import { readBatch } from '../../dist/crawl/read/read.js';
import { pack, unpack } from '../../dist/load/pack.js';
import { jobOf } from '../../dist/model/page.js';
import { projectFrom } from '../../dist/project/load.js';
import { openExport } from '../../dist/results/export.js';
import { withoutLogins } from '../../dist/url/logins.js';
import { testGate } from '../support/gate.js';
import { serve } from '../support/server.js';
import { productPage, serveShop, shopProject } from '../support/shop.js';

const HEAVY = '<p class="review"><b>Firm</b> and <i>even</i>.</p>'.repeat(25_000);

function padded(id, padding) {
  const page = productPage(id);
  return { ...page, body: page.body.replace('</main>', `</main>${padding}`) };
}

/** Gives a function that tells how many threads this process has started since. */
function watchThreads() {
  let threads = 0;
  const count = () => threads++;
  process.on('worker', count);
  onTestFinished(() => process.off('worker', count));
  return () => threads;
}

async function rowsOf({ file }) {
  const rows = [];
  for await (const batch of (await openExport(await projectFrom(file), {})).batches) rows.push(...batch);
  return rows.sort((a, b) => a.price - b.price);
}

test('a small job starts no thread; a large one does, and gives the same rows', async () => {
  const threads = watchThreads();
  const shop = await serveShop({ products: 16 });
  const [small, large] = [shopProject(shop), shopProject(shop, { pilot: { pages: 3 } })];
  expect((await run(small.file)).outcome).toBe('accepted');
  expect(threads()).toBe(0);

  shop.turn = ({ id }) => id && padded(id, HEAVY);
  expect((await run(large.file)).outcome).toBe('accepted');
  expect(threads()).toBeGreaterThan(0);
  const rows = await rowsOf(large);
  expect(rows).toHaveLength(16);
  expect(rows).toEqual(await rowsOf(small));
}, 180_000);

test('every other page is read while one page uses up its time limit', { tags: 'slow', timeout: 180_000 }, async () => {
  const shop = await serveShop({ products: 9 });
  const project = shopProject(shop, { keepPages: false, pilot: { pages: 3 } });
  project.settings.pages.product.fields.slow = 'b:nth-last-of-type(200000), div:has(div:contains(absent))';
  project.edit({});
  await pilot(project.file);
  shop.turn = ({ id }) => id === 1 && padded(id, `${'<div>'.repeat(200)}${'<b>x</b>'.repeat(1e5)}`);
  const seen = [];
  const result = await run(project.file, { onProgress: ({ pages, records }) => seen.push({ pages, records }) });
  expect(seen).toContainEqual({ pages: 9, records: 8 });
  expect(result.run.totals.pages).toMatchObject({ done: 9, failed: 1 });
  expect(readFileSync(await writeReport(project.file, { output: `${project.file}.html` }), 'utf8')).toContain(
    'took over 10 s to read',
  );
});

test("reading a page while a request is under way is not that site's latency", async () => {
  const { body, ...head } = padded(1, HEAVY);
  const copy = {
    ...head,
    url: 'http://127.0.0.1/catalog/item/1',
    body: Buffer.from(body.slice(0, 400_000)),
    leadsTo: null,
  };
  const job = { ...jobOf(await projectFrom(shopProject(await serveShop()).file)), countsAll: true };
  const readingMs = [];
  const server = await serve({
    async '/page'() {
      const startedAt = performance.now();
      await readBatch({ job, tasks: [{ copy, type: 'product' }], limitMs: 10_000 });
      readingMs.push(performance.now() - startedAt);
      return 'ok';
    },
  });
  const gate = await testGate();
  const latencies = [];
  for (let n = 0; n < 15; n++) latencies.push((await gate.read(server.url('/page'))).latencyMs);
  // A stall of over 50 ms is left out in any case.
  expect(Math.min(...latencies)).toBeLessThan(Math.min(...readingMs, 50) * 0.8);
});

test.each([
  '//ann:secret@host',
  'a@b "https://schema.org","@type" <a href="ftp://ann:se@cret@host/x@y">',
  'x@y/@//a:b@c//d:e@f ///g:h@i',
  'no login at https://host:8080/@ann or ann@host',
])('a kept page loses its logins and nothing else: %s', async (text) => {
  const { body } = unpack(await pack({ url: 'http://127.0.0.1/', status: 200, headers: {}, body: Buffer.from(text) }));
  expect(String(body)).toBe(withoutLogins(text));
});
