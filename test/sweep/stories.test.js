// Stories that take more nights, or other settings, than the sweep's.
import { expect, test } from 'vitest';
import { simulatedClock } from '../support/clock.js';
import { redirect } from '../support/server.js';
import { FAULTS, spoil } from './faults.js';
import { openJob } from './nights.js';
import { itemNumbered } from './site.js';

async function open(shape, settings) {
  const job = await openJob(shape, simulatedClock('2026-01-01T03:00Z'), settings);
  const [host] = job.site.hosts;
  async function told() {
    const { outcome, broken, changes, why } = await job.night();
    expect({ outcome, broken }, why).toEqual({ outcome: 'accepted', broken: [] });
    return changes.map(({ change, key }) => `${change} ${key}`).sort();
  }
  return { job, host, told };
}

test("one night's odd answer past the end does not put the usual end in doubt", async () => {
  const { host, told } = await open('range');
  host.stock.length = 55;
  await told();
  spoil(host, { fault: 'an empty list', path: '/range/7' });
  await told();
  host.fault = () => undefined;
  host.stock.splice(3, 1);
  expect(await told()).toEqual(['removed s4']);
});

test('a range that has a new way of ending tells of removals again from the second night, though items go on each', async () => {
  const { host, told } = await open('range');
  await told();
  host.fault = (path) => (/^\/range\/[7-9]/.test(path) ? host.answer(path, true) : undefined);
  host.stock.shift();
  expect(await told()).toEqual([]);
  host.stock.shift();
  expect(await told()).toEqual(['removed s1', 'removed s2']);
  host.stock.shift();
  expect(await told()).toEqual(['removed s3']);
});

test('empty pages from the same place on, night after night, remove nothing that lay there', async () => {
  const { host, told } = await open('range');
  await told();
  host.fault = (path) => (/^\/range\/[5-9]/.test(path) ? FAULTS['an empty list'](host, path) : undefined);
  for (const _night of [2, 3, 4]) expect(await told()).toEqual([]);
});

test.each(['a 302 to a neighbour', "a neighbour's page"])(
  'a first run is whole where a page past the pilot once gives %s, the one after it',
  async (fault) => {
    const { job, host } = await open('range', { pilot: { pages: 2 } });
    spoil(host, { fault, path: '/range/4', neighbour: '/range/5', isOnce: true });
    const { isWhole, broken, why } = await job.night();
    expect({ isWhole, broken }, why).toEqual({ isWhole: true, broken: [] });
  },
);

test.each([301, 302, 200])('a range from 0 is read whole where page 0 is page 1 under status %i', async (status) => {
  const { job, host, told } = await open('range');
  job.edit({ start: [{ url: host.url('/range/{n}'), range: { from: 0 }, page: 'list' }] });
  const first = () => (status === 200 ? host.answer('/range/1') : { ...redirect('/range/1'), status });
  host.fault = (path) => (path === '/range/0' ? first() : undefined);
  for (const _night of [1, 2]) {
    const { isWhole, broken, why } = await job.night();
    expect({ isWhole, broken }, why).toEqual({ isWhole: true, broken: [] });
  }
  host.stock.shift();
  expect(await told()).toEqual(['removed s1']);
});

test('a crawl by pattern removes no item that has shifted on to a page which is down', async () => {
  const { host, told } = await open('matched');
  await told();
  host.stock.unshift(itemNumbered(99));
  spoil(host, { fault: 'a 500', path: '/list/?page=6' });
  expect(await told()).toEqual(['added s99']);
  host.fault = () => undefined;
  host.stock.splice(1, 1);
  expect(await told()).toEqual(['removed s1']);
});

test('a crawl by pattern removes no item that has shifted on to a new page which is down', async () => {
  const { host, told } = await open('matched');
  await told();
  host.stock.unshift(itemNumbered(99));
  spoil(host, { fault: 'a 500', path: '/list/?page=7' });
  expect([await told(), await told()]).toEqual([['added s99'], []]);
});

test('a crawl by pattern removes no item that a cut page led to, where that page then shows another', async () => {
  const { host, told } = await open('matched');
  await told();
  spoil(host, { fault: "a neighbour's page", path: '/list/?page=6', neighbour: '/list/?page=5' });
  spoil(host, { fault: 'a body cut inside its last price', path: '/list/?page=6', isOnce: true });
  expect(await told()).toEqual([]);
});

test('a list that passes over a page removes nothing, though it has grown by one meanwhile', async () => {
  const { host, told } = await open('details');
  await told();
  host.stock.push(itemNumbered(99));
  spoil(host, { fault: "a neighbour's page", path: '/list/?page=3', neighbour: '/list/?page=4' });
  expect(await told()).toEqual(['added s99']);
});

test('items are not removed where only a page behind a cut one leads to them', async () => {
  const { host, told } = await open('clamped');
  await told();
  spoil(host, { fault: 'a body cut in half', path: '/shelf/6' });
  expect(await told()).toEqual([]);
  host.fault = () => undefined;
  host.stock.unshift(...[91, 92, 93, 94].map(itemNumbered));
  spoil(host, { fault: 'a body cut in half', path: '/shelf/7' });
  expect(await told()).toEqual(['added s91', 'added s92', 'added s93', 'added s94']);
});

test('a page that shows the next one removes nothing, on the night after one that saw no page of the list', async () => {
  const { host, told } = await open('hosts');
  await told();
  spoil(host, { fault: 'a 302 to an excluded page', path: '/list/' });
  await told();
  host.stock.unshift(itemNumbered(99));
  spoil(host, { fault: "a neighbour's page", path: '/list/', neighbour: '/list/?page=2' });
  expect(await told()).toEqual([]);
});

test('a sitemap that becomes an index on the night that an item goes tells of that', async () => {
  const { host, told } = await open('sitemap');
  spoil(host, { fault: "a neighbour's page", path: '/sitemap.xml', neighbour: '/map/1.xml' });
  host.stock = host.stock.filter((_, at) => at % 2 === 1);
  await told();
  host.fault = () => undefined;
  host.stock.shift();
  expect(await told()).toEqual(['removed s2']);
});

test.each([
  ['sitemap', ['a body cut in half', 'a 302 to a neighbour'], '/map/2.xml', '/map/1.xml'],
  ['matched', ['"too many requests" with 200', 'an empty list'], '/list/'],
  ['rows', ['a body cut in half', 'a 302 to a disallowed page'], '/robots.txt'],
])('a site of the shape "%s" is whole on the night after %j', async (shape, [lasting, first], path, neighbour) => {
  const { job, host, told } = await open(shape);
  await told();
  spoil(host, { fault: lasting, path });
  spoil(host, { fault: first, path, neighbour, isOnce: true });
  const bad = await job.night();
  host.fault = () => undefined;
  const { isWhole, broken, why } = await job.night();
  expect({ isWhole, broken: [...bad.broken, ...broken] }, why).toEqual({ isWhole: true, broken: [] });
});

test("the items of a list's penultimate page really go, and are told as removed that night", async () => {
  const { host, told } = await open('rows');
  await told();
  const gone = host.stock.splice(40, 10).map(({ sku }) => `removed ${sku}`);
  expect(await told()).toEqual(gone);
});

test.each([3, 7, 10, 15, 25])(
  'a list by cursor whose %i oldest items expire each night tells of each by the night after',
  async (count) => {
    const { host, told } = await open('keyset');
    await told();
    const removed = [];
    let due = [];
    for (const night of [1, 2, 3]) {
      const gone = host.stock.splice(0, count).map(({ sku }) => `removed ${sku}`);
      host.stock.push(...gone.map((_, at) => itemNumbered(100 * night + at)));
      removed.push(...(await told()));
      expect(removed).toEqual(expect.arrayContaining(due));
      due = gone;
    }
  },
);

test.each([
  ['rows', '/list/?page=3', '/list/?page=4'],
  ['details', '/list/', '/list/?page=2'],
  ['pager', '/aisle/?page=3', '/aisle/?page=4'],
  ['matched', '/list/?page=3', '/list/?page=4'],
  ['range', '/range/2', '/range/3'],
  ['sitemap', '/sitemap.xml', '/map/1.xml'],
])('a site of the shape "%s" removes nothing while %s shows %s, night after night', async (shape, path, neighbour) => {
  const { job, host, told } = await open(shape, { quality: { maxFailedPages: '30%', maxRecordDrop: '90%' } });
  await told();
  spoil(host, { fault: "a neighbour's page", path, neighbour });
  for (const night of [1, 2, 3]) {
    expect((await job.night()).broken, `night ${night}`).toEqual([]);
    if (night === 2) host.stock.splice(1, 1);
  }
  host.fault = () => undefined;
  expect(await job.night()).toMatchObject({ outcome: 'accepted', broken: [] });
});

test('an index that really becomes one file, on the night that an item goes, tells of that on the next', async () => {
  const { host, told } = await open('sitemap');
  await told();
  const entries = (part) => host.answer(`/map/${part}.xml`).body.replace(/<\/?urlset>/g, '');
  const joined = () => ({ ...host.answer('/map/1.xml'), body: `<urlset>${entries(1)}${entries(2)}</urlset>` });
  host.fault = (path) => (path === '/sitemap.xml' ? joined() : undefined);
  host.stock.shift();
  expect([...(await told()), ...(await told())]).toEqual(['removed s1']);
});

test.each(['rows', 'matched'])(
  'a site of the shape "%s" that shows its last page for later numbers too tells what drops off its end',
  async (shape) => {
    const { host, told } = await open(shape);
    await told();
    host.fault = (path) => (path === '/list/?page=6' ? host.answer('/list/?page=5') : undefined);
    const gone = host.stock.splice(40).map(({ sku }) => `removed ${sku}`);
    host.stock.unshift(...Array.from({ length: 10 }, (_, at) => itemNumbered(100 + at)));
    const changes = [...(await told()), ...(await told())];
    expect(changes.filter((change) => change.startsWith('removed'))).toEqual(gone);
  },
);

test('a resumed run asks again for a page of its list that was cut on the night of the pause', async () => {
  const { job, host, told } = await open('range');
  await told();
  spoil(host, { fault: 'a body cut in half', path: '/range/2' });
  host.stock.push(...Array.from({ length: 10 }, (_, at) => itemNumbered(100 + at)));
  spoil(host, { fault: 'a 400', path: '/range/8' });
  expect((await job.night()).outcome).toBe('paused');
  host.fault = () => undefined;
  expect(await job.night()).toMatchObject({ isWhole: true, broken: [] });
});

test('a list that loses just its last page tells of that, though one link stands on all its pages', async () => {
  const { host, told } = await open('details');
  await told();
  const gone = host.stock.splice(50).map(({ sku }) => `removed ${sku}`);
  expect(await told()).toEqual(gone);
});

test('a first page that redirects for a night to a cursor that the run never had removes nothing', async () => {
  const { host, told } = await open('keyset');
  await told();
  spoil(host, { fault: 'a 302 to a neighbour', path: '/stream', neighbour: '/stream?after=3' });
  expect(await told()).toEqual([]);
});

test('a list still knows how it ends after a night on which its first page was hidden', async () => {
  const { host, told } = await open('hosts');
  await told();
  spoil(host, { fault: 'a 302 to an excluded page', path: '/list/' });
  await told();
  host.fault = () => undefined;
  spoil(host, { fault: "a neighbour's page", path: '/list/?page=2', neighbour: '/list/' });
  expect(await told()).toEqual([]);
});

test('a last page that repeats is no end where the page beyond it does not', async () => {
  const { host, told } = await open('clamped');
  await told();
  spoil(host, { fault: "a neighbour's page", path: '/shelf/6', neighbour: '/shelf/5' });
  spoil(host, { fault: 'a 400', path: '/shelf/7' });
  expect(await told()).toEqual([]);
});

test('an index that showed one of its sitemaps for a moment is still known as an index on the next night', async () => {
  const { host, told } = await open('sitemap');
  await told();
  for (const isOnce of [true, false]) {
    spoil(host, { fault: "a neighbour's page", path: '/sitemap.xml', neighbour: '/map/1.xml', isOnce });
    expect(await told()).toEqual([]);
  }
});

test('a range removes nothing where the page that it has grown by redirects out of sight', async () => {
  const { host, told } = await open('range');
  for (const _night of [1, 2]) await told();
  host.stock.unshift(itemNumbered(99));
  spoil(host, { fault: 'a 302 to an excluded page', path: '/range/7' });
  expect(await told()).toEqual(['added s99']);
});

test.each(['a waiting room', 'an empty body', "a notice in the site's frame"])(
  'an empty page is no end of a range where the next one, which had items, gives %s',
  async (fault) => {
    const { job, host, told } = await open('offsets');
    host.stock.push(...[91, 92, 93].map(itemNumbered));
    await told();
    spoil(host, { fault: 'an empty list', path: '/feed?skip=50' });
    spoil(host, { fault, path: '/feed?skip=60' });
    expect((await job.night()).broken).toEqual([]);
  },
);

test('a notice that fits the selectors gives no record on a site whose pages all have one title and heading', async () => {
  const fields = { name: 'h2', sku: '.sku', price: { css: '.price', type: 'number' }, brand: '.brand' };
  const { job, host, told } = await open('sitemap', {
    pages: { item: { fields } },
    quality: { maxFailedPages: '20%' },
  });
  const untitled = ({ body, ...rest }) => ({
    ...rest,
    body: body.replace(/<title>.*?<\/title>/, '<title>Timber</title>').replaceAll('h1>', 'h2>'),
  });
  const notice = untitled(host.answer('/item/9'));
  notice.body = notice.body.replace('>s9<', '>soon<');
  let spoilt = [];
  host.fault = (path) =>
    spoilt.includes(path) ? notice : path.startsWith('/item/') ? untitled(host.answer(path)) : undefined;
  await told();
  spoilt = ['/item/11', '/item/30', '/item/47'];
  expect((await job.night()).broken).toEqual([]);
});
