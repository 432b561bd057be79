import { serve } from '../support/server.js';
import { html } from '../support/shop.js';

export const CATEGORIES = ['chairs', 'tables', 'lamps'];
export const SITEMAPS = 3;
const PER_PAGE = 5;
const SIZES = { catalog: 26, outlet: 15, parts: 18 };

const xml = (root, tag, urls) => ({
  headers: { 'content-type': 'application/xml' },
  body: `<${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${urls.map((url) => `<${tag}><loc>${url}</loc></${tag}>`).join('')}</${root}>`,
});

export const itemHtml = ({ sku, price }, name = 'item') =>
  `<div class="${name}"><h2>${sku}</h2><p class="price">€${price}</p><a href="/cart?add=${sku}">Buy</a></div>`;

export const pathOf = ({ section, sku }) => `/${section}/p/${sku}`;

/**
 * A shop in three sections, on one host or on a host each: a `catalog` of categories, an `outlet` that only a sitemap
 * index lists, and `parts` that are rows on list pages. `troubles` may answer in its place, and `log` has every request.
 */
export async function serveChangingShop(random, hostCount) {
  const shop = { items: [], troubles: new Set(), disallowed: ['/cart'], log: [], night: 0, origins: {} };
  let lastNumber = 0;
  const listed = (section) => shop.items.filter((item) => item.section === section);

  function list(items, page, heading, show) {
    if (page > Math.ceil(items.length / PER_PAGE) && page > 1) return { status: 404 };
    const shown = items.slice((page - 1) * PER_PAGE, page * PER_PAGE);
    const next = page * PER_PAGE < items.length ? `<a rel="next" href="?page=${page + 1}">Next</a>` : '';
    const body = shown.map(show).join('') || '<p class="none">Nothing here</p>';
    return { ...html(`<main class="list"><h1>${heading}</h1>${body}${next}</main>`), shown };
  }

  function answer({ pathname, searchParams }) {
    const [, section, kind, name] = pathname.split('/');
    const page = Number(searchParams.get('page') ?? 1);
    const outlet = `${shop.origins.outlet}/outlet`;
    if (section === 'robots.txt')
      return { body: `User-agent: *\n${shop.disallowed.map((path) => `Disallow: ${path}\n`).join('')}` };
    if (section === 'parts') return list(listed('parts'), page, 'Parts', (item) => itemHtml(item));
    if (kind === 'c') {
      const items = listed('catalog').filter(({ categories }) => categories.includes(name));
      const link = (item) => `<a class="product" href="${pathOf(item)}">${item.sku}</a>`;
      return { ...list(items, page, name, link), shown: [] };
    }
    if (kind === 'index.xml') {
      return xml(
        'sitemapindex',
        'sitemap',
        Array.from({ length: SITEMAPS }, (_, at) => `${outlet}/map/${at}`),
      );
    }
    if (kind === 'map') {
      // Where the two share a host, it has half of the catalog too. It is cut by position, so items shift between files.
      const isOfHost = ({ section }) => section !== 'parts' && shop.origins[section] === shop.origins.outlet;
      const items = shop.items
        .filter((item) => isOfHost(item) && (item.section === 'outlet' || item.sku.at(-1) % 2 === 0))
        .filter((_, at, all) => Math.floor((at * SITEMAPS) / all.length) === Number(name));
      return xml(
        'urlset',
        'url',
        items.map((item) => shop.origins.outlet + pathOf(item)),
      );
    }
    const item = shop.items.find((each) => pathOf(each) === pathname && !each.isDiscontinued);
    return item ? { ...html(`<main class="product">${itemHtml(item)}</main>`), shown: [item] } : { status: 404 };
  }

  async function handle(request) {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const { night, disallowed } = shop;
    const entry = { night, origin: url.origin, path: request.url, at: performance.now(), disallowed };
    shop.log.push(entry);
    let reply;
    for (const trouble of shop.troubles) reply ??= await trouble.answer?.(entry, request);
    reply ??= answer(url);
    const { status = 200, headers = {}, shown = [], objects = false, isNotice = false } = reply;
    if (request.socket.destroyed) return undefined;
    const waitMs = Number(headers['retry-after'] ?? 0) * 1000;
    Object.assign(entry, { answeredAt: performance.now(), status, objects, waitMs, isNotice });
    if (status !== 200 || shown.length === 0) return reply;
    const etag = `"${Buffer.from(reply.body).toString('base64url')}"`;
    return request.headers['if-none-match'] === etag ? { status: 304 } : { ...reply, headers: { ...headers, etag } };
  }

  let server;
  for (const section of Object.keys(SIZES)) {
    if (!server || hostCount > 1) server = await serve(handle);
    shop.origins[section] = server.origin;
  }

  const someCategories = () => random.some(CATEGORIES, random.chance(0.3) ? 2 : 1);
  function restock() {
    for (const [section, size] of Object.entries(SIZES)) {
      while (listed(section).length < size) {
        const categories = section === 'catalog' ? someCategories() : [null];
        const item = {
          section,
          sku: `item-${String(++lastNumber).padStart(4, '0')}`,
          price: random.int(5, 99),
          categories,
        };
        shop.items.splice(random.int(0, shop.items.length), 0, item);
      }
    }
  }
  restock();

  return Object.assign(shop, {
    listed,
    /** A day's trade: prices move, products change category, and some make way for new ones. */
    trade() {
      for (const item of random.some(shop.items, 4)) item.price = random.int(5, 99);
      random.pick(listed('catalog')).categories = someCategories();
      const sold = random.some(shop.items, random.int(0, 4));
      shop.items = shop.items.filter((item) => !sold.includes(item));
      restock();
    },
    /** The truth, as the records that a perfect run would give. */
    stock: () =>
      shop.items
        .filter(({ isDiscontinued }) => !isDiscontinued)
        .flatMap(({ sku, price, categories }) => categories.map((category) => ({ sku, price, category }))),
  });
}

const FIELDS = {
  sku: { css: '.item h2', required: true },
  price: { css: '.item .price', type: 'number', required: true },
};

/** The keys of a project that reads the whole shop. */
export const settingsFor = ({ origins }) => ({
  key: 'sku',
  scope: { origins: [...new Set(Object.values(origins))], maxPages: 90 },
  start: [
    ...CATEGORIES.map((name) => ({ url: `${origins.catalog}/catalog/c/${name}`, page: 'category' })),
    { sitemap: `${origins.outlet}/outlet/index.xml`, page: 'product' },
    { url: `${origins.parts}/parts/`, page: 'parts' },
  ],
  pages: {
    category: {
      marker: 'main.list',
      empty: '.none',
      fields: { category: { css: 'h1' } },
      follow: [
        { css: 'a.product', page: 'product' },
        { css: 'a[rel=next]', page: 'category' },
      ],
    },
    product: { marker: 'main.product', fields: FIELDS },
    parts: {
      marker: 'main.list',
      each: [
        { css: '.item', fields: { sku: { ...FIELDS.sku, css: 'h2' }, price: { ...FIELDS.price, css: '.price' } } },
      ],
      follow: [{ css: 'a[rel=next]', page: 'parts' }],
    },
  },
});
