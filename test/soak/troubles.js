// Each trouble is made for one night, from the shop and a seeded source of chance. It may have:
//   answer(entry, request)  a reply in the shop's place
//   nights, end()           how long it stays, if longer than the night, and what then
//   isSevere                the night may rightly end without an accepted run
//   needsPerson             it stays, and is severe, until a person has acted, or for a few nights if nobody is told
//   maxPages, stop, jumps   what happens on our side
//   hides                   the items that cannot be read while it stays. Without this, it may hide any
import { HOUR, MINUTE } from '../schedule/nightly.js';
import { html } from '../support/shop.js';
import { CATEGORIES, itemHtml, pathOf, SITEMAPS } from './shop.js';

const CHALLENGE = html('<h1>Checking your browser</h1><p>Verify you are human.</p><div class="cf-turnstile"></div>');
const NOTICE = { sku: 'Back soon', price: 0 };
const wait = (ms) => new Promise((wake) => setTimeout(wake, ms));
const isRobots = ({ path }) => path === '/robots.txt';

/** One host answers so for `ms`, from some request of the night on. */
function spell({ origins }, random, ms, reply) {
  const origin = random.pick(Object.values(origins));
  let [toGo, endsAt] = [random.int(0, origin === origins.catalog ? 30 : 4), null];
  return {
    isSevere: ms > 20 * MINUTE,
    answer(entry, request) {
      if (entry.origin !== origin || toGo-- > 0) return undefined;
      endsAt ??= entry.at + ms;
      return entry.at < endsAt ? reply(request, endsAt - entry.at) : undefined;
    },
  };
}

const failing = (paths, status) => ({ answer: ({ path }) => (paths.includes(path) ? { status } : undefined) });

function neighbours(shop, random, count) {
  const all = shop.listed(random.pick(['catalog', 'outlet']));
  const items = all.toSorted((a, b) => String(a.categories[0]).localeCompare(b.categories[0]));
  const from = random.int(0, items.length - count);
  return items.slice(from, from + count);
}

/** Every product page of one section answers so, from one of them on. */
function turning(random, reply) {
  const section = random.pick(['catalog', 'outlet']);
  let toGo = random.int(0, 8);
  return {
    needsPerson: true,
    answer: ({ path }) => (path.startsWith(`/${section}/p/`) && toGo-- <= 0 ? reply : undefined),
  };
}

/** A section's product pages say no, or else a whole host does, with or without its robots.txt. */
function objecting({ origins }, random, page) {
  const reply = { ...page, objects: true };
  if (random.chance(0.4)) return turning(random, reply);
  const origin = random.pick(Object.values(origins));
  const sparesRobots = page.status === 200 || random.chance(0.5);
  const answer = (entry) => (entry.origin !== origin || (sparesRobots && isRobots(entry)) ? undefined : reply);
  return { needsPerson: true, answer };
}

/** It draws once, since a draw for each request would let timing change all later nights. */
function down(random) {
  let turn = random.int(0, 2);
  return () => ({ status: [500, 502, 503][turn++ % 3] });
}

const askToWait = (_, leftMs) => ({ status: 429, headers: { 'retry-after': String(Math.ceil(leftMs / 1000)) } });
const slowly = () => wait(2500);
const robotsDown = (shop, random, ms) => {
  const origin = random.pick(Object.values(shop.origins));
  let endsAt;
  return {
    isSevere: ms > 20 * MINUTE,
    answer(entry) {
      if (entry.origin !== origin || !isRobots(entry)) return undefined;
      endsAt ??= entry.at + ms;
      return entry.at < endsAt ? { status: 503 } : undefined;
    },
  };
};

export const TROUBLES = {
  'discontinued products'(shop, random) {
    const items = neighbours(shop, random, random.int(7, 10));
    for (const item of items) item.isDiscontinued = true;
    const end = () => Object.assign(shop, { items: shop.items.filter((item) => !items.includes(item)) });
    return { nights: random.int(1, 3), hides: [], end };
  },
  'neighbours that answer 500'(shop, random) {
    const items = neighbours(shop, random, random.int(3, 5));
    return { ...failing(items.map(pathOf), 500), nights: random.int(2, 5), hides: items };
  },
  'a failed listing': (_, random) => ({
    ...failing([`/catalog/c/${random.pick(CATEGORIES)}${random.pick(['', '?page=2', '?page=3'])}`], 500),
    nights: random.int(1, 2),
  }),
  'a category that is gone': (_, random) => failing([`/catalog/c/${random.pick(CATEGORIES)}`], 404),
  'a failed page of rows': (_, random) => failing([`/parts/?page=${random.int(2, 4)}`], 500),
  'failed child sitemaps': (_, random) => ({
    ...failing(
      random.some([...Array(SITEMAPS).keys()], 2).map((at) => `/outlet/map/${at}`),
      503,
    ),
    nights: random.int(1, 2),
  }),
  'a short outage': (shop, random) => spell(shop, random, random.pick([20_000, 5 * MINUTE]), down(random)),
  'a long outage': (shop, random) => spell(shop, random, 3 * HOUR, down(random)),
  resets: (shop, random) => spell(shop, random, 40_000, ({ socket }) => void socket.resetAndDestroy()),
  timeouts: (shop, random) => spell(shop, random, MINUTE, () => wait(MINUTE)),
  'robots.txt unreachable for a while': (shop, random) => robotsDown(shop, random, 2 * MINUTE),
  'robots.txt unreachable all night': (shop, random) => robotsDown(shop, random, 3 * HOUR),
  'a Retry-After of minutes': (shop, random) => spell(shop, random, 10 * MINUTE, askToWait),
  'a Retry-After of hours': (shop, random) => spell(shop, random, 3 * HOUR, askToWait),
  slowness: (shop, random) => spell(shop, random, 2 * MINUTE, slowly),
  maxPages: (_, random) => ({ maxPages: random.int(46, 50) }),
  'a stopped process': (_, random) => ({ stop: { after: random.int(5, 45), isBackSoon: random.chance(0.5) } }),
  'a killed process': (_, random) => ({
    stop: { after: random.int(5, 45), isBackSoon: random.chance(0.5), isKilled: true },
  }),
  'a clock that jumps': () => ({ jumps: true, hides: [] }),
  'a challenge': (shop, random) => objecting(shop, random, CHALLENGE),
  'a refusal': (shop, random) => objecting(shop, random, html('No.', { status: 403 })),
  'a notice': (_, random) =>
    turning(random, { ...html(`<main class="product">${itemHtml(NOTICE)}</main>`), isNotice: true }),
  'a new layout': (_, random) => turning(random, html('<main class="v2"><h1>Our new look</h1></main>')),
  'newly disallowed paths'(shop, random) {
    const hides = neighbours(shop, random, 3);
    const paths = hides.map(pathOf);
    // They come first, since a file that loses its last lines looks cut short, and is believed only a day later.
    shop.disallowed = [...paths, ...shop.disallowed];
    const end = () => Object.assign(shop, { disallowed: shop.disallowed.filter((path) => !paths.includes(path)) });
    return { needsPerson: true, nightsAfterPerson: 4, hides, end };
  },
};
