import fc from 'fast-check';
import { extractList } from 'mayfetch/extract';
import { describe, expect, test } from 'vitest';
import { holds, pieces } from '../support/property.js';

const ORIGIN = 'https://site.example';
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at + 1)).join('');
const paths = (count, stem) => Array.from({ length: count }, (_, at) => `${stem}${at + 1}`);
const MENU = `<header><nav><ul>${times(60, (n) => `<li><a href="/c/${n}">Department ${n}</a></li>`)}</ul></nav></header>`;
const FOOTER = `<div class="site-footer">${times(30, (n) => `<p><a href="/help/${n}">Help topic ${n}</a></p>`)}</div>`;
const PROSE = `<p>${'A sentence of the kind that fills an article. '.repeat(20)}</p>`;

const product = (n, price = `<span class="price">$${n}.50</span>`) =>
  `<li class="product post-${n}"><a href="/p/${n}"><img src="data:," data-src="/i/${n}.jpg"></a>
   <a href="/brand/${n % 2}">Brand</a><h2><a href="/p/${n}">Kettle number ${n}</a></h2>${price}<a href="?add-to-cart=${n}">Add</a></li>`;
const post = (n) =>
  `<article class="post"><h2><a href="/posts/${n}">What happened on day ${n}</a></h2><time>2026-03-04</time>
   <a rel="author" href="/author/${n}">A writer with a long name</a>${times(4, (tag) => `<a rel="tag" href="/tag/${n}-${tag}">tag</a>`)}</article>`;
const shop = (more = '') => `<h1>Kettles</h1><ul>${times(6, product)}</ul>${more}`;

const read = (main, path = '/shop', head = '') =>
  extractList({ url: ORIGIN + path, headers: {}, body: `<html lang="en"><head>${head}</head>${MENU}${main}${FOOTER}` });
const found = async (...page) => (await read(...page)).items.map(({ url }) => url.replace(ORIGIN, ''));

describe("a list's items", () => {
  test('have a URL, a title, a price and a picture', async () => {
    const { items } = await read(shop());
    expect(items).toHaveLength(6);
    expect(items[1]).toEqual({
      url: `${ORIGIN}/p/2`,
      title: 'Kettle number 2',
      price: 2.5,
      image: `${ORIGIN}/i/2.jpg`,
    });
  });

  const row = (first) => `<div class="row">${times(3, (n) => product(first + n))}</div>`;
  const topic = (n) =>
    `<tr class="${n % 2 ? 'odd' : 'even'}"><td><a class="topictitle" href="/t/${n}">Тема номер ${n}</a></td><td><a href="/member.php?u=${n}">Иван</a> 12:30</td></tr>`;
  test.each([
    ['a blog, not its tags and authors', times(5, post), paths(5, '/posts/')],
    ['a grid in rows', row(0) + row(3) + row(6), paths(9, '/p/')],
    ['a forum', `<table>${times(8, topic)}</table>`, paths(8, '/t/')],
    [
      'a docs index',
      `<main><ul>${times(12, (n) => `<li><a href="/d/${n}">Chapter ${n}</a></li>`)}</ul></main>`,
      paths(12, '/d/'),
    ],
    [
      'a list beside a longer sidebar',
      `${times(3, post)}<aside>${times(12, (n) => product(n))}</aside>`,
      paths(3, '/posts/'),
    ],
    [
      'a list above recommendations',
      shop(`<ul class="recommended">${times(12, (n) => product(n + 50))}</ul>`),
      paths(6, '/p/'),
    ],
    ['a list in a wrapper named for its sidebar', `<div class="layout sidebar-left">${shop()}</div>`, paths(6, '/p/')],
    ['a list above a long text', shop(PROSE.repeat(5)), paths(6, '/p/')],
    ['a lead story of another class', `<div>${times(5, post).replace('"post"', '"lead"')}</div>`, paths(5, '/posts/')],
  ])('are found in %s', async (_, main, wanted) => expect(await found(main)).toEqual(wanted));

  test('may be one, on a last page', async () => {
    expect(await found(post(41), '/page/5/')).toEqual(['/posts/41']);
  });

  test.each([
    ['only menus', '<h1>Contact</h1><p>Write to us.</p>'],
    ['an article, above more to read', `<h1>A story</h1>${PROSE.repeat(5)}<div>${times(3, post)}</div>`],
    [
      'links in running text',
      times(6, (n) => `<p>${'Some words. '.repeat(9)}As <a href="/s/${n}">another story told us</a>.</p>`),
    ],
    [
      'a product, above others',
      `<div><h1>Kettle</h1><b>$9</b><button class="add-to-cart">Buy</button></div><ul>${times(6, product)}</ul>`,
    ],
  ])('are none on a page with %s', async (_, main) => expect(await read(main)).toEqual({ items: [], next: null }));

  test.each([
    ['<del>$20</del> <ins>$15</ins>', 15],
    ['<span class="old-price">$20</span><span>$15</span>', 15],
    ['<span class="price-regular">199,00 €</span><span class="price">149,00 €</span>', 149],
    ['<span>$15</span><span>Save $5</span><span>$2/month</span>', 15],
    ['<span><span>$</span>19<sup>99</sup></span>', 19.99],
    ['<span>$10 – $30</span>', 10],
    ['<span>$20</span> <span>$15</span>', null],
  ])('read the price in %s as %s', async (markup, price) => {
    const { items } = await read(`<ul>${times(4, (n) => product(n, markup))}</ul>`);
    expect(items[0].price).toBe(price);
  });
});

test('a table of contents gives each chapter once, by its own name, however short', async () => {
  const sections = (at) =>
    `<ul><li><a href="/docs/${at}.html#a">A section with a name that goes on for a good while</a><li><a href="/docs/${at}.html#b">And another one that goes on, to fill the entry out</a></ul>`;
  const chapters = [1, 2, 3, 4].map(
    (at) => `<li><a href="/docs/${at}.html">Chapter ${at}</a>${at === 3 ? '' : sections(at)}`,
  );
  const { items } = await read(`<ol>${chapters.join('')}</ol>`);
  expect(items.map(({ title }) => title)).toEqual([1, 2, 3, 4].map((at) => `Chapter ${at}`));
});

describe('the next page', () => {
  const numbered = (current, href) =>
    `<ul class="pagination">${times(4, (n) => (n === current ? `<li class="active">${n}</li>` : `<li><a href="${href(n)}">${n}</a></li>`))}</ul>`;
  test.each([
    ['rel', '/shop', '<a rel="next" href="/shop?c=x">›</a>', '/shop?c=x'],
    ['a word', '/shop', '<a href="/shop?seite=2">Nächste Seite</a>', '/shop?seite=2'],
    ['a word in Japanese', '/shop', '<a href="/shop/page/2">次へ</a>', '/shop/page/2'],
    [
      '"older", whatever its class',
      '/page/2/',
      '<a class="next" href="/">Newer posts</a><p class="nav-previous"><a href="/page/3/">Older posts</a>',
      '/page/3/',
    ],
    ['numbers alone', '/shop/2', numbered(2, (n) => `/shop/${n}`), '/shop/3'],
    ['numbers that count from 0', '/shop?page=1', numbered(2, (n) => `?page=${n - 1}`), '/shop?page=2'],
    ['a link that loads more', '/shop', '<a href="?offset=6">Load more</a>', '/shop?offset=6'],
    ['nothing, on the last page', '/shop?page=4', numbered(4, (n) => `?page=${n}`), null],
    [
      'an arrow to a numbered file',
      '/blog/',
      '<p class="paginator"><a href="index2.html">»</a><a href="index9.html">⇉</a>',
      '/blog/index2.html',
    ],
    ['nothing, where Next is disabled', '/shop?page=4', '<a class="next disabled" href="?page=5">Next</a>', null],
    ['nothing, where an arrow leads to the last page', '/shop', '<p class="pager"><a href="?page=9">»</a>', null],
    ['nothing, where "next" is only a word', '/shop', '<a href="/delivery">Next day delivery</a>', null],
  ])('is told by %s', async (_, path, pager, next) => {
    expect((await read(shop(pager), path)).next).toBe(next && ORIGIN + next);
  });

  test("is told by the head's link", async () => {
    expect((await read(shop(), '/shop', '<link rel="next" href="?page=2">')).next).toBe(`${ORIGIN}/shop?page=2`);
  });
});

test('any markup gives distinct http URLs', async () => {
  const markup = pieces(
    [
      product(1),
      product(2),
      post(3),
      '<div>',
      '</div>',
      '<ul>',
      '<a href="mailto:a@b">x',
      '<a href="//[">',
      '<h1>',
      '$',
      '<table>',
    ],
    12,
  );
  await holds(
    fc.asyncProperty(markup, async (body) => {
      const urls = (await extractList({ url: `${ORIGIN}/page/2`, headers: {}, body })).items.map(({ url }) => url);
      expect(urls).toEqual([...new Set(urls)].filter((url) => url.startsWith(ORIGIN)));
    }),
  );
});
