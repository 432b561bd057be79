import { setTimeout as sleep } from 'node:timers/promises';
import { pilot, review, run } from 'mayfetch/scrape';
import { expect, test } from 'vitest';
import { serve } from '../support/server.js';
import { html, productPage, serveShop, shopProject } from '../support/shop.js';
import { expectEveryChairOnce } from './records.js';

const ONE_AT_A_TIME = { interval: '0s', concurrency: 1 };

async function piloted(products, changes) {
  const shop = await serveShop({ products });
  const project = shopProject(shop, { pilot: { pages: 4 }, keepPages: false, pause: { patience: '4s' }, ...changes });
  expect((await pilot(project.file)).outcome).toBe('passed');
  shop.log.length = 0;
  return { shop, project };
}

test.each([
  ['seven discontinued products in a row', (id) => id > 40 && id <= 47 && { status: 404 }, 7, 2],
  ['seven that show a page with no marker', (id) => id > 40 && id <= 47 && html('<p>No longer sold, sorry.</p>'), 7, 2],
  ['the last two pages being gone', (id) => id > 198 && { status: 410 }, 2, 2],
  // These hold the host until the check answers, so the pages that were under way are asked for again.
  ['three neighbours that always answer 500', (id) => id > 40 && id <= 43 && { status: 500 }, 3, 4],
])('%s do not pause a run, and cost at most one check', async (_, answer, lost, mostRepeats) => {
  const { shop, project } = await piloted(200, { rate: { interval: '0s', concurrency: 4 } });
  shop.turn = ({ id }) => answer(id);
  const { run: summary } = await run(project.file);
  expect(summary).toMatchObject({ state: 'accepted', totals: { records: 200 - lost, pages: { failed: lost } } });
  const good = shop.pages().filter((path) => !answer(Number(/item\/(\d+)/.exec(path)?.[1])));
  expect(good.length - new Set(good).size).toBeLessThanOrEqual(mostRepeats);
});

test('wrong pages without end pause a run that can no longer be accepted, though old ones are still good', async () => {
  const { shop, project } = await piloted(200);
  shop.turn = ({ id }) => id > 20 && html('<article>A new layout.</article>');
  expect((await run(project.file)).pause).toMatchObject({
    condition: 'bad-pages',
    message: expect.stringContaining('mayfetch repair'),
  });
  expect(shop.pages().length).toBeLessThan(55);
});

test.each([
  ['5xx', () => ({ status: 502 })],
  ['resets', ({ request }) => request.socket.destroy() && new Promise(() => {})],
])('an outage of %s is waited out one request at a time, and its pages are fetched again', async (_, answer) => {
  const { shop, project } = await piloted(40, { rate: { interval: '0s', concurrency: 4 }, pause: { patience: '8s' } });
  let heldAt;
  shop.turn = (page) =>
    (page.id >= 15 || shop.pages().includes('/catalog/item/15')) && !(shop.log.length > heldAt + 2) && answer(page);
  const onProgress = ({ waiting }) => {
    if (waiting?.reason.includes('held')) heldAt ??= shop.log.length;
  };
  expect((await run(project.file, { onProgress })).run).toMatchObject({
    state: 'accepted',
    totals: { pages: { failed: 0 } },
  });
  await expectEveryChairOnce(project, 40);
  const [first, second, third, ...resumed] = shop.log.slice(heldAt).map(({ at }) => at);
  expect(second - first).toBeGreaterThan(1900);
  expect(third - second).toBeGreaterThan(second - first);
  expect(resumed[1] - resumed[0]).toBeGreaterThan(150);
});

test('an outage that outlasts the patience ends as a pause, which says how long it was given', async () => {
  const { shop, project } = await piloted(30, {
    pause: { patience: '1200ms' },
    rate: { interval: '0s', concurrency: 4 },
  });
  shop.turn = () => shop.pages().includes('/catalog/item/15') && { status: 500 };
  expect((await run(project.file)).pause).toMatchObject({
    condition: 'server-errors',
    message: expect.stringContaining('pause.patience'),
  });
  shop.turn = () => undefined;
  const { run: resumed } = await run(project.file);
  expect(resumed.reasons).toContainEqual(
    expect.stringMatching(/^It was resumed, and its oldest page is \d+ seconds? old/),
  );
  await expectEveryChairOnce(project, 30);
});

test('a challenge in answer to a probe ends the wait at once', async () => {
  const { shop, project } = await piloted(30, { rate: { interval: '0s', concurrency: 4 }, pause: { patience: '8s' } });
  let heldAt;
  shop.turn = () =>
    shop.pages().includes('/catalog/item/15') &&
    (heldAt ? html('', { headers: { 'cf-mitigated': 'challenge' } }) : { status: 500 });
  const onProgress = ({ waiting }) => {
    if (waiting?.reason.includes('held')) heldAt ??= shop.log.length;
  };
  expect((await run(project.file, { onProgress })).pause.condition).toBe('challenge');
  expect(shop.log).toHaveLength(heldAt + 1);
});

test('an unreachable robots.txt is waited out, with no page before it and no new review', async () => {
  const { shop, project } = await piloted(10, { pause: { patience: '20s' } });
  const answers = [{ status: 503 }];
  const file = shop.robots;
  Object.defineProperty(shop, 'robots', { get: () => answers.shift() ?? file });
  expect(await run(project.file)).toMatchObject({ outcome: 'accepted', review: { id: 1 } });
  expect(shop.paths().slice(0, 3)).toEqual(['/robots.txt', '/robots.txt', '/catalog/']);
});

test('a site that is slow for a while is held, and the run goes on when it is quick again', async () => {
  const { shop, project } = await piloted(40, {
    rate: ONE_AT_A_TIME,
    pause: { patience: '8s', latency: '250ms', latencyFactor: 1, window: 4 },
  });
  let slow = 0;
  shop.turn = ({ id }) => id && (id === 15 || slow > 0) && slow++ < 4 && sleep(400, productPage(id));
  const waits = new Set();
  expect((await run(project.file, { onProgress: ({ waiting }) => waits.add(waiting?.reason) })).outcome).toBe(
    'accepted',
  );
  expect([...waits]).toContainEqual(expect.stringContaining('held'));
  await expectEveryChairOnce(project, 40);
});

test('start pages that always fail do not hold up the rest of their list', async () => {
  const shop = await serveShop();
  const start = Array.from({ length: 100 }, (_, at) => ({ url: shop.url(`/catalog/item/${at + 1}`), page: 'product' }));
  const project = shopProject(shop, { start, rate: { interval: '0s', concurrency: 3 } });
  project.edit({ pages: { product: project.settings.pages.product }, pilot: { pages: 2 }, keepPages: false });
  await pilot(project.file);
  shop.turn = ({ id }) => id <= 3 && { status: 500 };
  expect((await run(project.file)).run).toMatchObject({ state: 'accepted', totals: { records: 97 } });
});

/** Four shops of 30 products under one project, and a webhook's calls. */
async function fourShops() {
  const shops = await Promise.all([1, 2, 3, 4].map(() => serveShop()));
  const calls = [];
  const hook = await serve(async (request) => calls.push(JSON.parse(Buffer.concat(await request.toArray()))) && '');
  const project = shopProject(shops[0], {
    scope: { origins: shops.map(({ origin }) => origin), paths: ['/catalog/*'] },
    start: shops.map((shop) => ({ url: shop.url('/catalog/'), page: 'listing' })),
    webhook: hook.url('/'),
  });
  return { shops, project, calls, bad: shops[1], host: new URL(shops[1].origin).host };
}

test.each([
  ['is down', (shop) => shop.close()],
  ['refuses every page', (shop) => Object.assign(shop, { turn: () => ({ status: 403 }) })],
  ['refuses its robots.txt', (shop) => Object.assign(shop, { robots: { status: 403 } })],
])('one host of four that %s stops no other, in the review, the pilot or the run', async (_, spoil) => {
  const { project, calls, bad, host } = await fourShops();
  await spoil(bad);
  const { run: summary } = await run(project.file);
  expect(summary).toMatchObject({ state: 'accepted', totals: { records: 90, pages: { failed: 1 } } });
  expect(summary.reasons).toContainEqual(expect.stringContaining(`It went on without ${host}`));
  expect(calls).toMatchObject([{ event: 'host-held', heldHosts: [host] }]);
  expect(bad.pages().length).toBeLessThanOrEqual(1);
});

test('a host that objected is not asked on later nights, and loses no record, until the owner accepts a review', async () => {
  const { project, calls, bad, host } = await fourShops();
  await run(project.file);
  bad.turn = () => html('', { headers: { 'cf-mitigated': 'challenge' } });
  expect((await run(project.file)).run).toMatchObject({ state: 'accepted', totals: { records: 90, unseen: 30 } });
  bad.turn = () => undefined;
  bad.log.length = 0;
  expect((await run(project.file)).run).toMatchObject({ state: 'accepted', totals: { records: 90, unseen: 30 } });
  await review(project.file);
  expect((await project.cli('try', bad.url('/catalog/item/99'))).code).toBe(3);
  expect((await project.cli('status')).stdout).toContain(`Held: ${host}`);
  expect(bad.log).toEqual([]);
  expect(calls).toHaveLength(1);
  await review(project.file, { accept: true });
  expect((await run(project.file)).run).toMatchObject({ state: 'accepted', totals: { records: 120 } });
});

test("a held host's unread pages count as failed, so the quality limits decide", async () => {
  const { project, bad } = await fourShops();
  project.edit({ keepPages: false });
  await pilot(project.file);
  bad.turn = ({ id }) => id && { status: 403 };
  const { run: summary } = await run(project.file);
  expect(summary).toMatchObject({ state: 'rejected', totals: { records: 90, pages: { failed: 11 } } });
});
