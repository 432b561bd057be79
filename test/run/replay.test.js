import { exportChanges, listRuns, replay, review } from 'mayfetch/scrape';
import { expect, test } from 'vitest';
import { fakeClock } from '../support/clock.js';
import { redirect } from '../support/server.js';
import { accepted, exported, keptPages, listPages, listProject, listRoutes, serveSite, siteProject } from './site.js';

const LENIENT = { quality: { maxFailedPages: '100%' } };
const names = async (file) => (await exported(file)).map(({ name }) => name);

async function afterARun(settings) {
  const site = await serveSite(listRoutes(4), { etags: true });
  const project = listProject(site, settings);
  await accepted(project.file);
  return { site, ...project };
}

test('a replay gives a new field with no request at all', async () => {
  const { site, edit, cli } = await afterARun();
  edit({ pages: listPages({ name: 'h1', price: 'p' }) });
  const before = site.log.length;
  expect((await cli('replay')).code).toBe(0);
  expect((await cli('export')).stdout).toBe('name,price\nChair 1,10\nChair 2,20\nChair 3,30\nChair 4,40\n');
  expect(site.log).toHaveLength(before);
});

test('it is no new night for the changes, which ignore the time of the fetch and take a key of two fields', async () => {
  const fields = { name: 'h1', url: { response: 'url' }, seen: { response: 'time' }, price: 'p' };
  const { site, file } = await afterARun({ pages: listPages(fields), key: ['name', 'url'] });
  fakeClock().pass(86_400_000);
  site.routes['/item/2'] = '<h1>Chair 2</h1><p>99</p>';
  await accepted(file);
  await replay(file);
  const changes = [];
  for await (const change of exportChanges(file)) changes.push(change);
  expect(changes).toMatchObject([{ change: 'changed', record: { name: 'Chair 2', price: '99' } }]);
});

test('wrong selectors get it rejected, and leave the run that it came from', async () => {
  const { file, edit } = await afterARun();
  edit({ pages: listPages({ name: 'h2' }) });
  expect((await replay(file)).state).toBe('rejected');
  expect(await names(file)).toHaveLength(4);
  edit({ pages: listPages() });
  expect(await replay(file)).toMatchObject({ state: 'accepted', replayOf: 2 });
});

test('a page that the last run did not read is not taken from an earlier night', async () => {
  const { site, file, edit } = await afterARun(LENIENT);
  fakeClock().pass(86_400_000);
  site.routes['/item/1'] = { status: 404 };
  site.routes['/'] = site.routes['/'].replace('<a href="/item/2"', '<a class="old" href="/item/2"');
  const pages = (css, page) => ({ list: { follow: [{ css, page }] }, [page]: { fields: { name: 'h1' } } });
  edit({ pages: pages('a:not(.old)', 'item') });
  await review(file);
  await accepted(file);
  edit({ pages: pages('a', 'renamed') });
  expect((await replay(file)).totals.pages).toMatchObject({ done: 3, failed: 2 });
  expect(await names(file)).toEqual(['Chair 3', 'Chair 4']);
});

test('it leaves out what is now excluded or disallowed, and removes the disallowed copy', async () => {
  const { site, file, edit, settings } = await afterARun(LENIENT);
  site.robots += 'Disallow: /item/1\n';
  await review(file);
  edit({ scope: { ...settings.scope, exclude: ['/item/2$'] } });
  await replay(file);
  expect(await names(file)).toEqual(['Chair 3', 'Chair 4']);
  expect(await keptPages(file)).toBe(4);
});

test('it follows the redirects and the sitemap of its source', async () => {
  const site = await serveSite({ ...listRoutes(3), '/old/1': redirect('/item/1'), '/old/2': redirect('/item/2') });
  const urls = ['/old/1', '/old/2', '/item/2'].map((path) => `<url><loc>${site.url(path)}</loc></url>`).join('');
  site.routes['/sitemap.xml'] = {
    body: `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${urls}</urlset>`,
  };
  const { file } = siteProject(site, {
    start: [{ sitemap: site.url('/sitemap.xml'), page: 'item' }],
    pages: { item: listPages().item },
  });
  const records = await accepted(file);
  expect((await replay(file)).state).toBe('accepted');
  expect([records.length, await exported(file)]).toEqual([2, records]);
  expect((await listRuns(file)).at(-1).totals.pages).toMatchObject({ done: 2, duplicate: 1 });
});

test('with no run there is nothing to replay', async () => {
  const { cli } = listProject(await serveSite({}));
  expect(await cli('replay')).toMatchObject({ code: 1, stderr: expect.stringContaining('mayfetch run') });
});
