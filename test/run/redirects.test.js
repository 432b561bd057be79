import { exportChanges, pilot, replay, run } from 'mayfetch/scrape';
import { expect, test } from 'vitest';
import { accepted, exported, serveSite, siteProject } from './site.js';

const IDS = Array.from({ length: 12 }, (_, at) => at + 1);
const EVERY_ROW = IDS.map((id) => ({ sku: `${id}`, name: `Chair ${id}` }));
const bySku = (rows) => rows.toSorted((a, b) => a.sku - b.sku);

/** A list that passes each item its number. An item for which `isDiverted` holds redirects to /away. */
async function divertingShop(away, { status = 302, ...settings } = {}) {
  const site = await serveSite({
    '/': IDS.map((id) => `<li><a href="/item/${id}">${id}</a></li>`).join(''),
    '/away': away,
    '*': ({ pathname }) => {
      const id = Number(pathname.slice(6));
      return site.isDiverted?.(id) ? { status, headers: { location: '/away' } } : `<h1>Chair ${id}</h1>`;
    },
  });
  const { file } = siteProject(site, {
    key: 'sku',
    pilot: { pages: 2 },
    start: [{ url: '/', page: 'list' }],
    pages: {
      list: { each: [{ css: 'li', fields: { sku: 'a' }, follow: [{ css: 'a', page: 'item' }] }] },
      item: { marker: 'h1', fields: { name: 'h1' } },
    },
    ...settings,
  });
  return { site, file };
}

test('pages that redirect together to a refusal each get their own record on a resume', async () => {
  let refuse;
  const refusal = new Promise((resolve) => {
    refuse = () => resolve({ status: 403 });
  });
  const { site, file } = await divertingShop(() => refusal);
  await pilot(file);
  let diverted = 0;
  site.isDiverted = (id) => {
    // By the third, the second has given way to the first.
    if (id > 6 && ++diverted === 3) refuse();
    return id > 6;
  };
  expect((await run(file)).pause.condition).toBe('forbidden');
  site.isDiverted = null;
  expect(bySku(await accepted(file))).toEqual(EVERY_ROW);
});

test('a site that begins to redirect every page to a notice pauses the run, and a resume gives every record', async () => {
  const { site, file } = await divertingShop('<h1>We will be right back</h1>');
  await pilot(file);
  let isClosed = false;
  site.isDiverted = (id) => {
    isClosed ||= id === 7;
    return isClosed;
  };
  expect((await run(file)).pause).toMatchObject({ condition: 'bad-pages' });
  site.isDiverted = null;
  expect(bySku(await accepted(file))).toEqual(EVERY_ROW);
});

test('pages that had their own records, and now redirect to a notice, fail and are no change', async () => {
  const { site, file } = await divertingShop('<h1>Unavailable</h1>', { quality: { maxFailedPages: '50%' } });
  await accepted(file);
  site.isDiverted = (id) => id > 8;
  for (let night = 2; night <= 3; night++) {
    expect(bySku(await accepted(file))).toEqual(EVERY_ROW.slice(0, 8));
    for await (const change of exportChanges(file)) expect(change).toBeUndefined();
  }
});

test.each([
  ['have always redirected to their product', 302, 0],
  ['move for good to one product', 301, 1],
])('variants that %s are no notice', async (_, status, nightsBefore) => {
  const { site, file } = await divertingShop('<h1>Stool</h1>', { status });
  if (nightsBefore) await accepted(file);
  site.isDiverted = (id) => id > 8;
  for (let night = 1; night <= 2; night++)
    expect((await accepted(file)).filter(({ name }) => name === 'Stool')).toHaveLength(4);
});

test('a replay gives the rows of listed pages that redirect one to the next', async () => {
  const { site, file } = await divertingShop(null);
  for (const id of [3, 6, 9]) site.routes[`/item/${id}`] = { status: 301, headers: { location: `/item/${id + 3}` } };
  const rows = bySku(await accepted(file));
  expect(rows.filter(({ name }) => name === 'Chair 12')).toHaveLength(4);
  await replay(file);
  expect(bySku(await exported(file))).toEqual(rows);
});

test('a page that once redirected to another is asked for again, and gets its own record back', async () => {
  const { site, file } = await divertingShop(null, { rate: { interval: '0s', concurrency: 1 } });
  site.routes['/item/9'] = { status: 302, headers: { location: '/' } };
  site.routes['/'] += '<h1>All chairs</h1>';
  await run(file);
  delete site.routes['/item/9'];
  expect(bySku(await accepted(file))).toEqual(EVERY_ROW);
});
