import { expect, test } from 'vitest';
import { columnsOf, requiredFields } from '../../dist/extract/columns.js';
import { extract, text } from './pages.js';

const each = (css, children) => ({ kind: 'element', css, multiple: true, children });
const follow = { kind: 'link', css: 'a', multiple: true, page: 'item' };

test('singles are copied into the rows of multiples, which are appended', () => {
  const selectors = [text('h', 'h1'), text('i', 'i', { multiple: true }), each('p', [text('b', 'b')])];
  const { records, fill } = extract('<h1>H</h1><i>1</i><p><b>2</b><p>none', selectors, {
    inherited: { h: 'old', k: 1 },
  });
  expect(records).toEqual([
    { k: 1, h: 'H', i: '1' },
    { k: 1, h: 'H', b: '2' },
    { k: 1, h: 'H', b: null },
  ]);
  expect(fill.b).toEqual({ filled: 1, total: 2 });
  expect(extract('<h1>H</h1>', selectors).records).toEqual([{ h: 'H', i: null, b: null }]);
});

test('a page on which nothing is found has no record and no fill, unless it says that it is empty', () => {
  const options = { inherited: { k: 1 }, marker: 'h1', empty: '.none' };
  expect(extract('<p>', [text('h', 'h1')], options)).toMatchObject({
    marker: false,
    records: [],
    fill: { h: { filled: 0, total: 1 } },
  });
  expect(extract('<h1 class=none>H', [text('h', 'h1')], options)).toMatchObject({
    empty: true,
    records: [],
    fill: { h: { total: 0 } },
  });
  expect(extract('<p>', [], options).records).toEqual([{ k: 1 }]);
});

test('a link passes its record on, and pagination only what the page inherited', () => {
  const body = `<base href=/b/><h1>H</h1><a href="1#top">1</a><a href=mailto:a@b.example>2</a><a href=//u:pw@c.example/>3</a>
    <button onclick="go('?page=2')">`;
  const next = { kind: 'link', css: 'button', source: 'auto', pagination: true, page: 'list' };
  const { records, links } = extract(body, [text('h', 'h1'), follow, next], { inherited: { k: 1 } });
  expect(records).toEqual([]);
  expect(links).toEqual([
    { url: 'https://shop.example/b/1', page: 'item', inherited: { k: 1, h: 'H' }, kind: 'item', pagination: false },
    { url: 'https://c.example/', page: 'item', inherited: { k: 1, h: 'H' }, kind: 'item', pagination: false },
    { url: 'https://shop.example/b/?page=2', page: 'list', inherited: { k: 1 }, kind: 'next', pagination: true },
  ]);
});

test.each([
  ['', 'noindex, NoFollow', 0],
  ['', 'examplebot: none', 0],
  ['', 'otherbot: nofollow', 1],
  ['', 'max-image-preview: none', 1],
  ['<meta name=ROBOTS content="noindex nofollow">', '', 0],
  ['<meta name=examplebot content=none>', '', 0],
  ['<meta name=otherbot content=nofollow>', '', 1],
])('%j with X-Robots-Tag %j leaves %d links', (meta, header, count) => {
  expect(extract(`${meta}<a href=x>x</a>`, [follow], { headers: { 'x-robots-tag': header } }).links).toHaveLength(
    count,
  );
});

test('text, HTML, regexes, lists and any field name', () => {
  const { records } = extract('<div> a\n&nbsp;b <br> SKU 7<script>x</script><p>c</p><p>&lt;é</p></div>', [
    text('__proto__', 'div'),
    text('html', 'p:last', { read: { from: 'html' } }),
    text('sku', 'div', { regex: { source: 'SKU (\\d)' }, number: { locale: null } }),
    text('all', 'p', { list: 'values' }),
    text('attribute', 'p', { read: { from: 'attribute', attribute: 'constructor' } }),
  ]);
  expect(JSON.stringify(records)).toBe(
    '[{"__proto__":"a b\\nSKU 7 c <é","html":"&lt;é","sku":7,"all":["c","<é"],"attribute":null}]',
  );
});

test("a table's columns are found by header, across spans", () => {
  const body = '<table><tr><th>Kind<th>Note<th> NAME <tr><td rowspan=2>k<td>n<td>a<tr><td colspan=2>b</table>';
  const columns = ['Name', 'Kind', 'Gone'].map((header) => ({ header, name: header }));
  expect(extract(body, [{ kind: 'table', css: 'table', columns }]).records).toEqual([
    { Name: 'a', Kind: 'k', Gone: null },
    { Name: 'b', Kind: 'k', Gone: null },
  ]);
});

test('JSON-LD is read through @graph, lists and references', () => {
  const graph = [
    { '@type': ['Product'], offers: [{ '@id': '#o' }] },
    { '@id': '#o', price: '1.250' },
  ];
  const body = ['{broken', JSON.stringify({ '@graph': graph })].map(
    (json) => `<script type="application/ld+json">${json}</script>`,
  );
  const price = text('n', null, { read: { from: 'json-ld', path: 'Product.offers.price' }, number: { locale: null } });
  expect(extract(`<html lang=de>${body.join('')}`, [price]).records).toEqual([{ n: 1.25 }]);
});

test('columns come in the order that a run meets them', () => {
  const item = { selectors: [each('p', [text('price', 'b', { required: true })]), text('h', 'h1')] };
  const list = { selectors: [{ ...follow, name: 'l' }, text('h', 'h1')] };
  expect(columnsOf({ starts: [{ page: 'list' }], pages: { item, list } })).toEqual(['l', 'l-href', 'h', 'price']);
  expect(requiredFields(item)).toEqual(['price']);
});
