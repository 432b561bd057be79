import { expect, test } from 'vitest';
import { describeMiss, nearMisses } from '../../dist/extract/near-misses.js';
import { read } from './project.js';

const PAGE = `<meta property="og:title" content="Desks"><h1 id=top>Desks</h1><p class=prices>From $5</p>
  <script type="application/ld+json">{"@type":"Product","offers":{"price":5}}</script>
  <script id=state>{"shop":{"items":[{"sku":1},{"sku":2}]}}</script>
  <ul><li class=card><div><a class=product-link data-sku=1 href=/docs/1>Oak</a></div><b class=price>$5</b>
  <li class=card><div><a class=product-link data-sku=2 href=/docs/2>Elm</a></div><b class=price>$6</b></ul>
  <table><tr><th>Name<th>Unit price<tr><td>Oak<td>5</table>`;
const API = '{"data":[{"firstName":"Ann"},{"firstName":"Bo"}],"links":{"next":"?p=2"}}';

async function firstMiss(written, body) {
  const { page, type, matches } = await read(written, body, { countsAll: true });
  const missed = matches.find(({ count }) => count === 0);
  return [missed, nearMisses(page, type, missed)];
}

test('each selector says how many matches it has', async () => {
  const type = `marker: h1, fields: { a: { first: [a, .none] } }, each: [{ css: .card, fields: { b: b } }],
    tables: [{ css: table, columns: { c: Name } }], follow: [{ match: "/docs/2", page: item }]`.replace('\n', '');
  const { matches } = await read(type, PAGE, { countsAll: true });
  expect(matches.map((each) => Object.values(each))).toEqual([
    ['h1', 'marker', null, 1],
    ['a', 'field', 'a', 2],
    ['.none', 'field', 'a', 0],
    ['.card', 'each', null, 2],
    ['b', 'field', 'b', 2],
    ['table', 'table', null, 1],
    ['header: Name', 'field', 'c', 1],
    ['match: /docs/2', 'follow', 'item', 1],
  ]);
});

test.each([
  ['follow: [{ css: a.prodcut-link, page: item }]', 'a.product-link', 2],
  ['fields: { a: .productLink }', '.product-link', 2],
  ['fields: { a: .product }', '.product-link', 2],
  ['fields: { a: price }', '.price', 2],
  ['fields: { a: span.price }', '.price', 2],
  ['fields: { a: .card > a }', '.card a', 2],
  ['fields: { a: main .card b }', '.card b', 2],
  ['fields: { a: "a[data-skus]" }', 'a[data-sku]', 2],
  ['marker: h1.top', 'h1#top', 1],
  ['each: [{ css: .crad, fields: { a: b } }]', '.card', 2],
  ['each: [{ css: .card, fields: { a: .prices } }]', '.price', 2],
  ['each: [{ css: .card, fields: { a: .card .price } }]', '.price', 2],
  ['each: [{ css: "#stat", json: "$.shop.items[*]", fields: { a: $.sku } }]', '#state $.shop.items[*]', 2],
  ['each: [{ css: "#state", json: "$.items[*]", fields: { a: $.sku } }]', '#state $.shop.items[*]', 2],
  ['fields: { a: { jsonLd: Product.price } }', 'jsonLd: Product.offers.price', 1],
  ['fields: { a: { microdata: Product.offers.price } }', 'jsonLd: Product.offers.price', 1],
  ['fields: { a: { meta: title } }', 'meta: og:title', 1],
  ['tables: [{ css: table, columns: { a: Price } }]', 'header: Unit price', 1],
  ['follow: [{ match: "/doc/*", page: item }]', 'match: /docs/*', 2],
])('near %s is %s', async (type, selector, count) => {
  expect((await firstMiss(type, PAGE))[1][0]).toMatchObject({ selector, count });
});

test.each([
  ['each: [{ json: "$.results[*]", fields: { a: $.firstName } }]', '$.data[*]'],
  ['each: [{ json: "$.data[*]", fields: { a: $.first_name } }]', '$.firstName'],
  ['each: [{ json: $.data, fields: { a: $.firstName } }]', '$[*].firstName'],
  ['follow: [{ json: $.next, page: list }]', '$.links.next'],
])('in JSON, near %s is %s', async (type, selector) => {
  expect((await firstMiss(type, API))[1][0]).toMatchObject({ selector });
});

test.each(['fields: { a: .weather }', 'fields: { a: "li:eq(7) a:contains(x)" }', 'extract: article'])(
  'nothing far from %s is offered',
  async (type) => {
    const [, near] = await firstMiss(type, '<p class=price>5');
    expect(near).toEqual([]);
  },
);

test('a miss is told in a sentence', async () => {
  expect(describeMiss(...(await firstMiss('follow: [{ css: a.prodcut-link, page: item }]', PAGE)))).toBe(
    'The follow to "item" found nothing by "a.prodcut-link". The page has "a.product-link" (2 matches: "Oak").',
  );
});
