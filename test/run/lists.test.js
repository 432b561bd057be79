import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exportRecords, pilot, review, run } from 'mayfetch/scrape';
import { expect, test } from 'vitest';
import { serveShop, shopProject } from '../support/shop.js';
import { accepted, listProject, listRoutes, serveSite, siteProject } from './site.js';

/** A project whose list has `each` products of one site, then of the next. */
function listOver(sites, each, changes) {
  const project = shopProject(sites[0], {
    scope: { origins: sites.map(({ origin }) => origin), paths: ['/catalog/*'], maxPages: 10_000 },
    start: [{ urls: 'list.csv', page: 'product' }],
    pages: { product: { fields: { name: 'h1' } } },
    ...changes,
  });
  const rows = sites.flatMap((site, s) =>
    Array.from({ length: each }, (_, n) => `0${s}${n + 1},${site.url(`/catalog/item/${n + 1}`)}`),
  );
  writeFileSync(join(project.cwd, 'list.csv'), ['sku,url', ...rows].join('\n'));
  return project;
}

test("a pilot's sample comes from all along a long list", async () => {
  const sites = await Promise.all([serveShop(), serveShop(), serveShop()]);
  expect(await pilot(listOver(sites, 2500, { pilot: { pages: 9 } }).file)).toMatchObject({ outcome: 'passed' });
  const sampled = sites.map((site) => site.pages().filter((path) => !/\/[12]$/.test(path)).length);
  expect(Math.min(...sampled)).toBeGreaterThanOrEqual(2);
});

test('a list gives its allowed rows, whatever other sites forbid or however they fail', async () => {
  const files = [
    '',
    'User-agent: *\nDisallow: /catalog/item/2',
    'User-agent: *\nDisallow: /',
    { status: 403 },
    { status: 503 },
    '',
  ];
  const sites = await Promise.all(files.map((robots) => serveShop({ robots })));
  await sites[5].close();
  const { file } = listOver(sites, 3, { quality: { maxFailedPages: '70%' } });
  expect(await run(file)).toMatchObject({
    outcome: 'accepted',
    run: { totals: { pages: { done: 5, skipped: 4, failed: 9 } } },
  });
  const rows = [];
  for await (const { sku, name } of exportRecords(file)) rows.push(`${sku} ${name}`);
  expect(rows).toEqual(['001 Chair 1', '002 Chair 2', '003 Chair 3', '011 Chair 1', '013 Chair 3']);
  expect(sites.map((site) => site.pages().length)).toEqual([3, 2, 0, 0, 0, 0]);
});

test('a list that is edited in a pause gives just its new rows, and what left it is not asked for again', async () => {
  const site = await serveSite({ '*': ({ pathname }) => `<h1>Chair ${pathname}</h1>` });
  const pages = { product: { fields: { name: 'h1' } } };
  const { file, cwd } = siteProject(site, { start: [{ urls: 'list.csv', page: 'product' }], pages });
  const list = (...rows) =>
    writeFileSync(join(cwd, 'list.csv'), ['url,sku', ...rows.map((row) => site.url(row))].join('\n'));
  list('/1,a', '/2,b', '/3,c', '/4,d');
  await accepted(file);
  site.routes['/4'] = { status: 403 };
  expect((await run(file)).run.state).toBe('paused');
  site.asked();
  list('/1,a', '/2,mended');
  expect(await accepted(file)).toEqual([
    { sku: 'a', name: 'Chair /1' },
    { sku: 'mended', name: 'Chair /2' },
  ]);
  expect(site.asked()).not.toContain('403 /4');
});

test('pages that are no longer excluded are read when a run resumes', async () => {
  const site = await serveSite(listRoutes(4));
  const { file, edit } = listProject(site, { scope: { exclude: ['/item/2'] } });
  await accepted(file);
  site.routes['/item/4'] = { status: 403 };
  expect((await run(file)).run.state).toBe('paused');
  edit({ scope: { origins: [site.origin], exclude: ['/item/4'] } });
  await review(file, { accept: true });
  expect((await accepted(file)).map(({ name }) => name).sort()).toEqual(['Chair 1', 'Chair 2', 'Chair 3']);
});

test('an open range that resumes at its end does not take a repeat of its last page for news', async () => {
  const page = (n) => `<h1>Page ${n}</h1><li>Chair ${Math.min(n, 3)}</li>`;
  const site = await serveSite({ '/4': { status: 403 }, '*': ({ pathname }) => page(pathname.slice(1)) });
  const pages = { list: { fields: { heading: 'h1' }, each: [{ css: 'li', fields: { name: ':scope' } }] } };
  const start = [{ url: `${site.origin}/{n}`, range: { from: 1 }, page: 'list' }];
  const { file } = shopProject(site, { scope: { origins: [site.origin] }, pilot: { pages: 2 }, start, pages });
  expect((await run(file)).run.state).toBe('paused');
  delete site.routes['/4'];
  expect((await accepted(file)).map(({ name }) => name)).toEqual(['Chair 1', 'Chair 2', 'Chair 3']);
});
