import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { selectAll } from '../../dist/extract/css.js';
import { repeatedBoxes } from '../../dist/extract/selectors/alike.js';
import { selectorsFor } from '../../dist/extract/selectors/from-examples.js';
import { holds, pieces } from '../support/property.js';
import { page } from './pages.js';

/** In these pages, `want` marks the wanted elements and `wrong` those struck out. No selector is made from either. */
function example(body, match) {
  const { root } = page(body);
  return { scope: root, wanted: selectAll('[want]', root), wrong: selectAll('[wrong]', root), match };
}
const best = (...bodies) => selectorsFor(bodies.map((body) => example(body)))[0];
const texts = (elements) => elements.map((element) => selectAll('h2', element)[0].children[0].data);

describe('a selector from examples', () => {
  test.each([
    ['an id before a class', '<p id="price" class="amount" want>', '#price'],
    ['itemprop before a class', '<p itemprop="sku" class="code" want>', '[itemprop=sku]'],
    ['a test id before a hashed class', '<p data-testid="price" class="css-1x9kq" want><p>', '[data-testid=price]'],
    ['a plain class before utilities', '<p class="mt-4 text-lg md:flex byline" want><p>', '.byline'],
    ["a class before one page's id", '<div id="post-123" class="entry" want></div><div>', '.entry'],
    ["a CSS module's stem before its hash", '<p class="Card_price__1x9Kq" want><p>', '[class*="Card_price__"]'],
    ['a named ancestor before a hashed class', '<div class="buy"><p class="sc-bdVaJa" want></div><p>', '.buy p'],
    ['a hashed class before a position', '<p><p class="a8Pemb" want><p>', '.a8Pemb'],
    ['a label before a position', '<table><tr><th>EAN<td>1<tr><th>SKU<td want>2</table>', 'th:contains("SKU") + td'],
    ['a label in the same line', '<ul><li>Brand: <b>A</b><li>Colour: <b want>B</b></ul>', 'li:contains("Colour:") b'],
    ['leaving out what is struck', '<del><b class="sum">2</b></del><b class="sum" want>1</b>', '.sum:not(del *)'],
    ['a position where nothing else tells', '<p>1<p want>2<p>3', 'p:nth-of-type(2)'],
  ])('prefers %s', (_, body, css) => expect(best(body)).toBe(css));

  test('holds on every page', () => {
    const first = '<h2 class="red name" want>A</h2>';
    expect(best(first, '<h2 class="name" want>B</h2><h2 class="red">C</h2>')).toBe('.name');
  });

  test('matches nothing where nothing is wanted', () => {
    expect(best('<div class="sale"><b class="price" want></b></div>', '<b class="price"></b>')).toBe('.sale .price');
  });

  test('is none where the examples contradict each other', () => {
    expect(selectorsFor([example('<p want>1<p>2'), example('<p>1<p want>2<p>3'), example('<p>1<p>2')])).toEqual([]);
  });

  test('may take any of the places that hold a value', () => {
    const pages = ['<i want></i><b class="sku" want></b>', '<i></i><b class="sku" want></b><u want></u>'];
    expect(selectorsFor(pages.map((body) => example(body, 'any')))[0]).toBe('.sku');
  });

  test('is relative to its scope, and may be the scope', () => {
    const boxes = selectAll('li', page('<h2>All</h2><li><h2>A</h2><li><h2>B</h2>').root);
    expect(selectorsFor(boxes.map((scope) => ({ scope, wanted: selectAll('h2', scope) })))[0]).toBe('h2');
    expect(selectorsFor(boxes.map((scope) => ({ scope, wanted: [scope] })))[0]).toBe(':scope');
  });

  test('exists for any element, and matches it alone', () => {
    const tags = [
      '<div>',
      '</div>',
      '<p class="a b">',
      '<p class="1x w-1/2 -">',
      '<b id="a:b">x</b>',
      '<li>It\'s "so": ',
      '<o:p>',
      '<a data-x=\'"\' rel="a b">y)</a>',
      '<dt>A, b</dt><dd>',
      '<svg><clipPath/></svg>',
    ];
    holds(
      fc.property(pieces(tags, 12), fc.nat(), (body, pick) => {
        const { root } = page(body);
        const all = selectAll('*', root);
        const wanted = all[pick % all.length];
        const found = selectorsFor([{ scope: root, wanted: [wanted] }]);
        expect(found).not.toEqual([]);
        for (const css of found) expect(selectAll(css, root).map((match) => match === wanted)).toEqual([true]);
      }),
    );
  });
});

describe('two examples of a list', () => {
  const card = (name, mark = '', more = '') => `<div class="card ${more}" ${mark}><h2>${name}</h2><p>text</p></div>`;
  const grid = (...rows) =>
    `<div class="grid">${rows.map((row) => `<div class="row">${row.join('')}</div>`).join('')}</div><aside>${card('Z')}</aside>`;
  function generalised(body) {
    const given = example(body, 'some');
    return texts(selectAll(selectorsFor([given])[0], given.scope));
  }

  test('stand for all of it, whatever else they happen to share', () => {
    expect(generalised(grid([card('A', 'want', 'sale'), card('B', 'want', 'sale'), card('C')], [card('D')]))).toEqual([
      ...'ABCD',
    ]);
  });

  test('leave out what is like a struck one', () => {
    const body = grid(
      [card('A', 'want'), card('B', 'wrong', 'ad'), card('C', 'want')],
      [card('D', '', 'ad'), card('E')],
    );
    expect(generalised(body)).toEqual([...'ACE']);
  });

  test('keep to their column', () => {
    const given = example('<table><tr><td>a<td want>1<tr><td>b<td want>2<tr><td>c<td>3</table>', 'some');
    expect(selectAll(selectorsFor([given])[0], given.scope).map(({ children }) => children[0].data)).toEqual([
      ...'123',
    ]);
  });

  test.each([
    ['one row', 0, 1],
    ['two rows', 0, 2],
    ['a full row and a last one', 1, 4],
  ])('in %s give the boxes', (_, first, second) => {
    const { root } = page(grid([card('A'), card('B')], [card('C'), card('D')], [card('E')]));
    const titles = selectAll('h2', root);
    const boxes = repeatedBoxes(titles[first], titles[second], root);
    expect(texts(boxes)).toEqual([...'ABCDE']);
    expect(selectorsFor([{ scope: root, wanted: boxes }])[0]).toBe('.card:not(aside *)');
  });

  test('give no boxes if they are two parts of one', () => {
    const { root } = page(grid([card('A'), card('B')]));
    expect(repeatedBoxes(selectAll('h2', root)[0], selectAll('p', root)[0], root)).toEqual([]);
  });
});
