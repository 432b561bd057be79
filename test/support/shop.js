import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { runCli } from './cli.js';
import { tempFile } from './files.js';
import { serve } from './server.js';

export const html = (body, { status = 200, headers = {}, head = '' } = {}) => ({
  status,
  headers: { 'content-type': 'text/html; charset=utf-8', ...headers },
  body: `<!doctype html><html lang="en"><head><title>Chairs</title>${head}</head><body>${body}</body></html>`,
});

export const productPage = (id) =>
  html(
    `<main class="product"><h1>Chair ${id}</h1><p class="price">€${id}.50</p><img class="photo" src="/img/${id}.jpg"></main>`,
  );

/**
 * A loopback shop with listings of ten at /catalog/?page=N and products at /catalog/item/N. Change `robots` and
 * `products` at will. `turn`, given `{ path, id, request }`, may answer a page in the shop's place.
 */
export async function serveShop({ products = 30, robots = 'User-agent: *\nDisallow: /cart\n' } = {}) {
  const shop = { products, robots, turn: () => undefined };
  const server = await serve(async (request) => {
    const { pathname, searchParams } = new URL(request.url, 'http://shop');
    if (pathname === '/robots.txt') return shop.robots;
    const id = Number(/^\/catalog\/item\/(\d+)$/.exec(pathname)?.[1]) || null;
    const turned = await shop.turn({ path: request.url, id, request });
    if (turned) return turned;
    if (id) return productPage(id);
    if (pathname !== '/catalog/') return { status: 404 };
    const page = Number(searchParams.get('page') ?? 1);
    const ids = Array.from({ length: 10 }, (_, index) => page * 10 - 9 + index).filter((n) => n <= shop.products);
    const links = ids.map((n) => `<a class="product" href="/catalog/item/${n}">Chair ${n}</a>`).join('');
    const next = page * 10 < shop.products ? `<a rel="next" href="?page=${page + 1}">Next</a>` : '';
    return html(`<main class="catalog">${links || '<p class="no-results">None</p>'}${next}</main>`);
  });
  return Object.assign(shop, server, { pages: () => server.paths().filter((path) => path !== '/robots.txt') });
}

/** Has the shop take `ms` over each chosen page. Gives a function that tells the most that were open at once. */
export function slowDown(shop, ms, isChosen = () => true) {
  let open = 0;
  let mostOpen = 0;
  shop.turn = async (page) => {
    if (!isChosen(page)) return;
    mostOpen = Math.max(mostOpen, ++open);
    await sleep(ms);
    open--;
  };
  return () => mostOpen;
}

/** Writes a cleared project for the shop in a new folder. `changes`, and later `edit`, replace top-level keys. */
export function shopProject(shop, changes = {}) {
  const clear = { status: 'clear', note: 'Checked.' };
  const settings = {
    version: 1,
    name: 'chairs',
    owner: 'team@example.com',
    purpose: 'Check prices.',
    agent: { token: 'ExampleBot', contact: 'https://example.com/bot' },
    scope: { origins: [shop.origin], paths: ['/catalog/*'], maxPages: 5000 },
    rate: { interval: '0s', concurrency: 2 },
    pause: { patience: 0 },
    review: { access: clear, terms: clear, dataRights: { ...clear, personalData: false }, alternatives: 'None.' },
    start: [{ url: shop.url('/catalog/'), page: 'listing' }],
    pages: {
      listing: {
        marker: 'main.catalog',
        empty: '.no-results',
        follow: [
          { css: 'a.product', page: 'product' },
          { css: 'a[rel=next]', page: 'listing' },
        ],
      },
      product: {
        marker: 'main.product',
        fields: {
          name: { css: 'h1', required: true },
          price: { css: '.price', type: 'number', required: true },
          image: { css: 'img.photo', attribute: 'src' },
        },
      },
    },
  };
  const file = tempFile('', 'mayfetch.yaml');
  const cwd = dirname(file);
  const edit = (more) =>
    writeFileSync(
      file,
      stringify(Object.assign(settings, more, { pause: { patience: 0, ...(more.pause ?? settings.pause) } }), {
        aliasDuplicateObjects: false,
      }),
    );
  edit(changes);
  return { file, cwd, settings, edit, dataFolder: join(cwd, '.mayfetch'), cli: (...args) => runCli(args, { cwd }) };
}
