import { pilot, run } from 'mayfetch/scrape';
import { expect, test } from 'vitest';
import { html, productPage, serveShop, shopProject } from '../support/shop.js';

test('a pilot samples 20 pages across types and later pagination, and names what it missed', async () => {
  const shop = await serveShop({ products: 500 });
  const project = shopProject(shop, { quality: { minRecords: 400 } });
  const result = await pilot(project.file);
  const sample = shop.pages();
  expect(result).toMatchObject({ outcome: 'passed', run: null });
  expect(sample).toHaveLength(20);
  expect(sample).toContain('/catalog/?page=5');
  const ids = sample.flatMap((path) => /item\/(\d+)/.exec(path)?.[1] ?? []);
  expect(ids).toHaveLength(15);
  expect(new Set(ids.map((id) => Math.ceil(id / 10)))).toEqual(new Set([1, 2, 3, 4, 5]));
  expect(result.pilot.gaps).toEqual([
    expect.stringContaining('No empty listing'),
    expect.stringContaining('Pagination'),
    expect.stringMatching(/more product pages went unread.*layout/),
  ]);
  expect(result.pilot.run.totals.medianLatencyMs).toBeTypeOf('number');
});

test('a pilot tries the listed URLs, and tells a declared empty result', async () => {
  const shop = await serveShop({ products: 100 });
  const url = shop.url('/catalog/?page=99');
  const { pilot: report } = await pilot(
    shopProject(shop, { pilot: { pages: 4, urls: [{ url, page: 'listing' }] } }).file,
  );
  expect(report.pages).toHaveLength(5);
  expect(report.pages).toContainEqual(expect.objectContaining({ url, state: 'empty' }));
  expect(report.gaps.join()).not.toContain('No empty');
});

/** One listing of 100 plain products, with `paths` among them. */
function listAlso(shop, paths, answer) {
  const all = Array.from({ length: 100 }, (_, at) => `/catalog/item/${at + 1}`).toSpliced(70, 0, ...paths);
  const listing = html(
    `<main class="catalog">${all.map((path) => `<a class="product" href="${path}">Chair</a>`).join('')}</main>`,
  );
  shop.turn = ({ path }) => (path === '/catalog/' ? listing : paths.includes(path) && answer);
}

test.each(['/catalog/bundle/oak-set', '/catalog/item/set-7'])(
  'a pilot finds the rare layout at %s, and fails on its fill',
  async (path) => {
    const shop = await serveShop();
    listAlso(shop, [path], html('<main class="product"><h1>Set</h1><p class="total">€9</p></main>'));
    const { code, stdout } = await shopProject(shop).cli('pilot');
    expect(code).toBe(1);
    expect(stdout).toMatch(new RegExp(`${path} +product +yes +1 record, with gaps in price, image`));
    expect(stdout).toContain('The required field price is filled in 94.7%');
  },
);

test('a pilot that a wrong selector pauses still shows its records and fill', async () => {
  const project = shopProject(await serveShop());
  project.settings.pages.product.fields.price.css = '.cost';
  project.edit({});
  const { code, stdout } = await project.cli('pilot');
  expect(code).toBe(3);
  expect(stdout).toMatch(/Chair \d+ +- +http/);
  expect(stdout).toMatch(/product\.price +0% +0 of 5/);
});

test('"may we request it?" is answered apart from "is the record right?"', async () => {
  const shop = await serveShop({ robots: 'User-agent: *\nDisallow: /catalog/private\n' });
  listAlso(shop, ['/catalog/private/1'], productPage(1));
  const { outcome, pilot: report } = await pilot(shopProject(shop).file);
  expect(outcome).toBe('passed');
  expect(report.pages.filter(({ mayRequest }) => !mayRequest)).toMatchObject([
    { url: shop.url('/catalog/private/1'), detail: expect.stringContaining('line 2') },
  ]);
  expect(shop.pages()).not.toContain('/catalog/private/1');
});

test('many URLs that one rule disallows do not crowd the sample off the screen', async () => {
  const shop = await serveShop({ products: 100, robots: 'User-agent: *\nDisallow: /catalog/item/\n' });
  const { stdout } = await shopProject(shop).cli('pilot');
  expect(stdout.match(/no: robots\.txt line 2/g)).toHaveLength(2);
  expect(stdout).toContain('/catalog/?page=10');
});

test('the command shows records, fill and the pause conditions with their keys', async () => {
  const { code, stdout } = await shopProject(await serveShop({ products: 3 })).cli('pilot');
  expect(code).toBe(0);
  expect(stdout).toMatch(/Chair 2 +2\.5/);
  expect(stdout).toMatch(/product\.price +100% +3 of 3/);
  for (const key of ['badPages', 'minFieldFill', 'emptiedPages', 'throttles', 'serverErrors', 'latency'])
    expect(stdout).toContain(`pause.${key}`);
});

test('a run goes on only after "proceed" and a pass', async () => {
  const shop = await serveShop({ products: 0 });
  expect(await run(shopProject(shop, { review: {} }).file)).toMatchObject({
    outcome: 'not-cleared',
    pilot: null,
    run: null,
  });
  expect(await run(shopProject(shop).file)).toMatchObject({ outcome: 'failed', run: null });
  shop.products = 10;
  shop.turn = ({ id }) => id && html('No.', { status: 403 });
  expect(await run(shopProject(shop).file)).toMatchObject({ outcome: 'paused', run: null });
});

test('a run pilots again only when the selectors have changed', async () => {
  const project = shopProject(await serveShop({ products: 3 }));
  expect((await run(project.file)).pilot).not.toBeNull();
  expect((await run(project.file)).pilot).toBeNull();
  project.settings.pages.product.fields.name.css = 'main h1';
  project.edit({});
  expect((await run(project.file)).pilot).not.toBeNull();
});
