// A model of a site with its true stock, in each shape that a job may have to read.
import { serve } from '../support/server.js';

const PAGE_SIZE = 10;
const WOODS = ['Oak', 'Pine', 'Ash', 'Elm', 'Beech', 'Walnut', 'Maple', 'Birch'];
const THINGS = ['chair', 'table', 'stool', 'shelf', 'bench', 'desk', 'chest', 'lamp', 'frame', 'tray', 'bowl'];
export const ROBOTS = 'User-agent: *\nDisallow: /basket\nDisallow: /private/\n';
export const isForbidden = (path) => /^\/(?:basket|private\/)/.test(path);

/** A name has no digit, and a URL no word, so nothing but its place ties a page to its address. */
export const itemNumbered = (sku) => ({
  sku: `s${sku}`,
  name: `${WOODS[sku % WOODS.length]} ${THINGS[sku % THINGS.length]} ${'ABCDEFGHJKLMN'[sku % 13]}`,
  price: 100 + ((sku * 3719) % 70_000) / 100,
  brand: `${THINGS[(sku * 7) % THINGS.length]} works`,
});

export const framed = (title, main, status = 200) => ({
  status,
  headers: { 'content-type': 'text/html; charset=utf-8' },
  body: `<!doctype html><html lang="en"><head><title>${title} | Timber</title></head><body>
<div class="top"><a class="logo" href="/">Timber</a><ul class="menu"><li><a href="/about">About</a></li><li><a href="/basket">Basket</a></li></ul></div>
<div class="page">${main}</div>
<div class="bottom"><p class="small">Timber Ltd, 4 Mill Lane</p><a class="terms" href="/terms">Terms</a></div></body></html>`,
});
const json = (value) => ({ headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) });
const xml = (root, tag, urls) => ({
  headers: { 'content-type': 'application/xml' },
  body: `<${root}>${urls.map((url) => `<${tag}><loc>${url}</loc></${tag}>`).join('')}</${root}>`,
});
const NOT_FOUND = framed('Not found', '<h1>Not found</h1>', 404);

/** How values are written. A test replaces these to make them drift. */
const PLAIN = {
  price: ({ price }) => `<span class="price">$${price.toFixed(2)}</span>`,
  brand: ({ brand }) => `<span class="brand">${brand}</span>`,
  json: (item) => ({ ...item, price: Number(item.price.toFixed(2)) }),
};

const FIELDS = {
  name: 'h1, h2',
  sku: '.sku',
  price: { css: '.price', type: 'number' },
  brand: '.brand',
};
const ROWS = { each: [{ css: 'li.item', fields: FIELDS }] };
const NEXT = { css: 'a.next', page: 'list' };
const ITEM = { fields: FIELDS };
const API_ROWS = {
  each: [
    {
      json: '$.items[*]',
      fields: { name: '$.name', sku: '$.sku', price: { json: '$.price', type: 'number' }, brand: '$.brand' },
    },
  ],
};

/**
 * Each shape has its project's starts and page types, and the requests that a fault may hit, by what they are. For each of
 * those, a neighbour is another request of its kind. `npm test` leaves out the variants.
 */
export const SHAPES = {
  sitemap: {
    start: ({ url }) => [{ sitemap: url('/sitemap.xml'), page: 'item' }],
    pages: { item: ITEM },
    targets: {
      index: ['/sitemap.xml', '/map/1.xml'],
      sitemap: ['/map/2.xml', '/map/1.xml'],
      detail: ['/item/33', '/item/34'],
    },
  },
  details: {
    start: ({ url }) => [{ url: url('/list/'), page: 'list' }],
    pages: { list: { follow: [{ css: 'li.item a', page: 'item' }, NEXT] }, item: ITEM },
    targets: {
      first: ['/list/', '/list/?page=2'],
      middle: ['/list/?page=3', '/list/?page=4'],
      last: ['/list/?page=6', '/list/?page=5'],
      detail: ['/item/33', '/item/32'],
    },
  },
  rows: {
    start: ({ url }) => [{ url: url('/list/'), page: 'list' }],
    pages: { list: { ...ROWS, follow: [NEXT] } },
    targets: {
      first: ['/list/', '/list/?page=2'],
      middle: ['/list/?page=3', '/list/?page=2'],
      penultimate: ['/list/?page=5', '/list/?page=6'],
      last: ['/list/?page=6', '/list/?page=5'],
    },
  },
  range: {
    start: ({ url }) => [{ url: url('/range/{n}'), range: { from: 1 }, page: 'list' }],
    pages: { list: ROWS },
    targets: {
      first: ['/range/1', '/range/2'],
      second: ['/range/2', '/range/3'],
      middle: ['/range/4', '/range/3'],
      last: ['/range/6', '/range/5'],
      end: ['/range/7', '/range/6'],
    },
  },
  cursor: {
    start: ({ url }) => [{ url: url('/api'), page: 'api' }],
    pages: {
      api: {
        ...API_ROWS,
        follow: [{ json: '$.next', param: 'after', page: 'api' }],
      },
    },
    targets: {
      first: ['/api', '/api?after=c1'],
      middle: ['/api?after=c2', '/api?after=c3'],
      last: ['/api?after=c5', '/api?after=c4'],
    },
  },
  hosts: {
    hosts: 3,
    start: ({ url }) => [{ url: url('/list/'), page: 'list' }],
    pages: { list: { follow: [{ css: 'li.item a', page: 'item' }, NEXT] }, item: ITEM },
    targets: { first: ['/list/', '/list/?page=2'], last: ['/list/?page=2', '/list/'], detail: ['/item/3', '/item/4'] },
  },
  offsets: {
    isVariant: true,
    start: ({ url }) => [{ url: url('/feed?skip={n}'), range: { from: 0, step: PAGE_SIZE }, page: 'api' }],
    pages: { api: API_ROWS },
    targets: {
      first: ['/feed?skip=0', '/feed?skip=10'],
      middle: ['/feed?skip=20', '/feed?skip=30'],
      last: ['/feed?skip=50', '/feed?skip=40'],
      end: ['/feed?skip=60', '/feed?skip=50'],
    },
  },
  keyset: {
    isVariant: true,
    start: ({ url }) => [{ url: url('/stream'), page: 'api' }],
    pages: { api: { ...API_ROWS, follow: [{ json: '$.next', param: 'after', page: 'api' }] } },
    targets: {
      first: ['/stream', '/stream?after=10'],
      middle: ['/stream?after=20', '/stream?after=30'],
      last: ['/stream?after=50', '/stream?after=40'],
    },
  },
  clamped: {
    isVariant: true,
    start: ({ url }) => [{ url: url('/shelf/{n}'), range: { from: 1 }, page: 'list' }],
    pages: { list: { follow: [{ css: 'li.item a', page: 'item' }] }, item: ITEM },
    targets: {
      first: ['/shelf/1', '/shelf/2'],
      penultimate: ['/shelf/5', '/shelf/6'],
      last: ['/shelf/6', '/shelf/5'],
      end: ['/shelf/7', '/shelf/1'],
    },
  },
  pager: {
    isVariant: true,
    start: ({ url }) => [{ url: url('/aisle/'), page: 'list' }],
    pages: { list: { ...ROWS, follow: [{ css: '.pager a', page: 'list' }] } },
    targets: {
      first: ['/aisle/', '/aisle/?page=2'],
      middle: ['/aisle/?page=3', '/aisle/?page=4'],
      last: ['/aisle/?page=6', '/aisle/?page=5'],
    },
  },
  matched: {
    isVariant: true,
    start: ({ url }) => [{ url: url('/list/'), page: 'list' }],
    pages: {
      list: {
        follow: [
          { match: '/item/*', page: 'item' },
          { match: '/list/*', page: 'list' },
        ],
      },
      item: ITEM,
    },
    targets: {
      first: ['/list/', '/list/?page=2'],
      middle: ['/list/?page=3', '/list/?page=4'],
      last: ['/list/?page=6', '/list/?page=5'],
      detail: ['/item/33', '/item/32'],
    },
  },
};

/** One host. `stock` is the truth. `fault`, given a path, may answer in the site's place. */
async function serveHost(stock) {
  const host = { stock, written: PLAIN, fault: () => undefined };
  const pageOf = (number) => host.stock.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE);
  const idOf = ({ sku }) => sku.slice(1);
  const values = (item) =>
    `<span class="sku">${item.sku}</span>${host.written.brand(item)}<p class="buy">${host.written.price(item)}</p>`;

  function listing(items, pager = '') {
    const rows = items.map(
      (item) => `<li class="item"><h2><a href="/item/${idOf(item)}">${item.name}</a></h2>${values(item)}</li>`,
    );
    const secret = '<li class="item"><a href="/private/offer"></a></li>';
    return framed(
      'Furniture',
      `<h3>Furniture</h3><ul class="items">${rows.join('\n')}${items.length > 0 ? secret : ''}</ul>${pager}`,
    );
  }

  /** What the site would truly answer. With `isEmptied`, a list has lost its items and the way on. */
  host.answer = (path, isEmptied = false) => {
    const { pathname, searchParams } = new URL(path, 'http://site');
    const [, kind, name] = pathname.split('/');
    const isMore = (number) => !isEmptied && number * PAGE_SIZE < host.stock.length;
    const itemsOn = (number) => (isEmptied ? [] : pageOf(number));
    if (pathname === '/robots.txt') return { body: isEmptied ? 'User-agent: *\n' : ROBOTS };
    if (pathname === '/') return framed('Home', '<h1>Furniture that lasts</h1><p class="lead">Made by hand.</p>');
    if (pathname === '/sitemap.xml')
      return xml('sitemapindex', 'sitemap', isEmptied ? [] : [1, 2].map((part) => host.url(`/map/${part}.xml`)));
    if (kind === 'map') {
      const own = host.stock.filter((item) => (idOf(item) % 2) + 1 === Number.parseInt(name, 10));
      const paths = [...own.map((item) => `/item/${idOf(item)}`), '/private/offer'];
      return xml('urlset', 'url', isEmptied ? [] : paths.map(host.url));
    }
    if (kind === 'list') {
      const number = Number(searchParams.get('page') ?? 1);
      const next = isMore(number) ? `<a class="next" href="?page=${number + 1}">Next</a>` : '';
      return pageOf(number).length > 0 ? listing(itemsOn(number), next) : NOT_FOUND;
    }
    if (kind === 'aisle') {
      const number = Number(searchParams.get('page') ?? 1);
      const near = [-2, -1, 1, 2].map((by) => number + by).filter((other) => other > 0 && isMore(other - 1));
      const links = near.map((other) => `<a href="/aisle/${other > 1 ? `?page=${other}` : ''}">${other}</a>`);
      return pageOf(number).length > 0
        ? listing(itemsOn(number), `<p class="pager">${links.join(' ')}</p>`)
        : NOT_FOUND;
    }
    if (kind === 'shelf') return listing(itemsOn(Math.min(Number(name), Math.ceil(host.stock.length / PAGE_SIZE))));
    if (kind === 'feed')
      return json({ items: itemsOn(searchParams.get('skip') / PAGE_SIZE + 1).map(host.written.json) });
    if (kind === 'range')
      return pageOf(Number(name)).length > 0 || isEmptied ? listing(itemsOn(Number(name))) : NOT_FOUND;
    if (kind === 'api') {
      const number = Number(searchParams.get('after')?.slice(1) ?? 0) + 1;
      return json({ items: itemsOn(number).map(host.written.json), next: isMore(number) ? `c${number}` : null });
    }
    // This cursor names the last item given, so one that goes changes the address of every later page.
    if (kind === 'stream') {
      const later = host.stock.filter((item) => !isEmptied && idOf(item) > Number(searchParams.get('after')));
      const items = later.sort((a, b) => idOf(a) - idOf(b)).slice(0, PAGE_SIZE);
      return json({ items: items.map(host.written.json), next: later.length > PAGE_SIZE ? idOf(items.at(-1)) : null });
    }
    const item = kind === 'item' && host.stock.find((each) => idOf(each) === name);
    if (!item) return NOT_FOUND;
    if (isEmptied) return framed('', '<div class="product"></div>');
    return framed(
      item.name,
      `<div class="product"><h1>${item.name}</h1><p class="about">A fine ${item.name}.</p>${values(item)}</div>`,
    );
  };
  return Object.assign(host, await serve((request) => host.fault(request.url, request) ?? host.answer(request.url)));
}

export async function serveModel(shapeName, size = 60) {
  const { hosts: count = 1, start, pages } = SHAPES[shapeName];
  const each = size / count;
  const firstStock = (at) => Array.from({ length: each }, (_, place) => itemNumbered(at * 1000 + place + 1));
  const hosts = await Promise.all(Array.from({ length: count }, (_, at) => serveHost(firstStock(at))));
  return {
    hosts,
    settings: {
      scope: { origins: hosts.map(({ origin }) => origin), exclude: ['/closed'] },
      start: hosts.flatMap(start),
      pages,
      key: 'sku',
    },
    stock: () => hosts.flatMap(({ stock }) => stock),
    reset() {
      for (const [at, host] of hosts.entries())
        Object.assign(host, { stock: firstStock(at), written: PLAIN, fault: () => undefined });
    },
  };
}
