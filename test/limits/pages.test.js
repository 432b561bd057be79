import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { html, serveShop, shopProject } from '../support/shop.js';
import { brotliBomb, gzipBomb, runCapped } from './capped.js';

const product = (more) => () => html(`<main class="product"><h1>Chair</h1>${more}</main>`);
const MISNESTED = '<b><p></b>';
const FIRST_ODD = 15;

/** Runs a shop whose last products are the odd `pages`. The run must keep all the others, and report each `cause`. */
async function expectSurvives(pages, type = {}) {
  const shop = await serveShop({ products: FIRST_ODD - 1 + pages.length });
  shop.turn = ({ id }) => pages[id - FIRST_ODD]?.answer();
  const { cwd, settings, edit } = shopProject(shop, { pilot: { pages: 2 }, quality: { maxFailedPages: '50%' } });
  settings.pages.product = { marker: 'main.product', ...type, fields: { name: 'h1', ...type.fields } };
  edit({});
  const { code, stdout, stderr } = await runCapped(['run', '--json'], cwd);
  expect({ code, stderr }, stdout).toEqual({ code: 0, stderr: '' });
  expect(JSON.parse(stdout).run.totals.records).toBeGreaterThanOrEqual(FIRST_ODD - 1);
  await runCapped(['report'], cwd);
  const report = readFileSync(join(cwd, 'report.html'), 'utf8');
  for (const { cause } of pages) expect(report.match(cause)?.[0], `${cause}`).toBeDefined();
  return shop;
}

test('a run survives pages that are too large, deep or wide, and says why each failed', async () => {
  const item = (id, words) => new RegExp(`item/${id}\\S* ${words}`);
  const jsonLd = `<script type="application/ld+json">${'['.repeat(2e6)}${']'.repeat(2e6)}</script>`;
  await expectSurvives(
    [
      { answer: product('<div>'.repeat(1e5)), cause: item(15, 'nests over 1000') },
      { answer: product(MISNESTED + '<i><div></i>'.repeat(1e5)), cause: item(16, 'nests over 1000') },
      { answer: product('<br>'.repeat(3e5)), cause: item(17, 'has over 250000 elements') },
      { answer: product('<!---->'.repeat(3e5)), cause: item(18, 'has over 250000 elements') },
      { answer: product(jsonLd), cause: /characters of JSON-LD/ },
      { answer: product(`<p>${'a'.repeat(60)}!</p>`), cause: /ran for over 1000 ms/ },
      { answer: gzipBomb, cause: /16777216|16 MiB/ },
      { answer: brotliBomb, cause: /16777216|16 MiB/ },
      { answer: product(`<h2>${'x'.repeat(1e6)}</h2>${'<li>a</li>'.repeat(1e4)}`), cause: /characters of data/ },
    ],
    {
      fields: { sku: { jsonLd: 'Product.sku' }, slow: { css: 'p', regex: '(a+)+$' }, repeated: 'h2' },
      each: [{ css: 'li', fields: { row: {} } }],
    },
  );
}, 240_000);

test('a very long link is not followed', async () => {
  const shop = await expectSurvives(
    [{ answer: product(`<a href="/catalog/${'a'.repeat(1e6)}">More</a>`), cause: /over 8192 characters long/ }],
    { follow: [{ css: 'main a', page: 'product' }] },
  );
  expect(shop.paths().filter((path) => path.length > 100)).toEqual([]);
}, 240_000);
