import { replay } from 'mayfetch/scrape';
import { expect, test } from 'vitest';
import { jsonLines } from '../support/cli.js';
import { redirect } from '../support/server.js';
import { accepted, exported, listProject, listRoutes, serveSite, siteProject } from './site.js';

const LISTS = {
  list: { fields: { category: 'h1' }, follow: [{ css: 'a', page: 'item' }] },
  item: { fields: { name: 'h2' } },
};

test.each([
  ['directly', '/item', '/item'],
  ['once through a redirect', '/old', '/item'],
  ['by two redirects', '/old', '/older'],
  ['with other tracking', '/item?utm_source=a', '/item?utm_source=b'],
])('two listings that lead to one page %s give two rows from one download', async (_, first, second) => {
  const site = await serveSite({
    '/a': `<h1>A</h1><a href="${first}">Chair</a>`,
    '/b': `<h1>B</h1><a href="${second}">Chair</a>`,
    '/old': redirect('/item'),
    '/older': redirect('/item'),
    '/item': '<h2>Chair</h2>',
  });
  const { file } = siteProject(site, { start: ['/a', '/b'].map((url) => ({ url, page: 'list' })), pages: LISTS });
  const rows = async () => (await exported(file)).map(({ category, name }) => category + name).sort();
  await accepted(file);
  expect(await rows()).toEqual(['AChair', 'BChair']);
  expect(site.asked().filter((line) => line.startsWith('200 /item'))).toHaveLength(1);
  await replay(file);
  expect(await rows()).toEqual(['AChair', 'BChair']);
});

test('one URL is read as two types from one download', async () => {
  const site = await serveSite({ '/': '<h1>Chairs</h1><h2>Oak</h2>' });
  const pages = { title: { fields: { title: 'h1' } }, item: LISTS.item };
  const { file } = siteProject(site, { start: ['title', 'item'].map((page) => ({ url: '/', page })), pages });
  await accepted(file);
  site.asked();
  expect(await accepted(file)).toEqual([
    { title: 'Chairs', name: null },
    { title: null, name: 'Oak' },
  ]);
  expect(site.asked()).toHaveLength(1);
});

test('starts and pilot URLs have the identity of links', async () => {
  const site = await serveSite({ '/list': '<h2>Oak</h2>' });
  const start = ['/list#top', '/list', '/l%69st', '/list?utm_source=x'].map((url) => ({ url, page: 'item' }));
  const pilot = { urls: [{ url: site.url('/list#end'), page: 'item' }] };
  const { file } = siteProject(site, { start, pages: { item: LISTS.item }, pilot });
  expect(await accepted(file)).toEqual([{ name: 'Oak' }]);
  expect(site.asked()).toEqual(['200 /list']);
});

test('a run names its failed pages, and the export of pages has every one with its outcome', async () => {
  const site = await serveSite({ ...listRoutes(2), '/item/2': { status: 404 } });
  site.routes['/'] += '<a href="/cart">Cart</a>';
  const { cli } = listProject(site, {
    pilot: { pages: 2, urls: [{ url: site.url('/item/1'), page: 'item' }] },
    quality: { maxFailedPages: '50%' },
  });
  expect((await cli('run')).stdout).toMatch(/Run 2 .*\/item\/2.*404/s);
  const time = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(jsonLines((await cli('export', '--pages', '--format', 'jsonl')).stdout)).toMatchObject([
    { url: site.url('/'), state: 'done', cause: null, status: 200, time },
    { url: site.url('/item/1'), state: 'done', records: 1 },
    { url: site.url('/item/2'), state: 'failed', cause: 'gone', status: 404, time },
    { url: site.url('/cart'), state: 'skipped', cause: 'disallowed', status: null, time: null },
  ]);
});
