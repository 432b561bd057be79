import { selectAll as selectPlainly } from 'css-select';
import fc from 'fast-check';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { expect, test } from 'vitest';
import { cssProblem, selectAll } from '../../dist/extract/css.js';
import { holds, pieces } from '../support/property.js';
import { extract, page, text } from './pages.js';

const texts = (body, css, headers) =>
  extract(body, [text('t', css, { multiple: true })], { headers }).records.map(({ t }) => t);
const LISTS = '<ul><li>a<li class=x>b<li><b>c</b></ul><ul><li>d<li>e</ul>';

test.each([
  ['li:eq(3)', 'd'],
  ['li:eq(-1)', 'e'],
  ['ul:last > li:first', 'd'],
  ['li:gt(0):lt(2)', 'bc'],
  ['li:not(:first):odd', 'ce'],
  ['ul:has(li:eq(2)) li', 'abc'],
  ['li:has(b), li:contains("a")', 'ac'],
  ['.x + li', 'c'],
  ['li:first ~ li', 'bc'],
  ['html > body > ul:nth-child(2) li', 'de'],
])('%s finds %s', (css, found) => expect(texts(LISTS, css).join('')).toBe(found));

test.each(['', 'a >', 'a[', 'li:eq(x)', 'a:nonsense', '//div', 'a::text'])('%j is refused', (css) => {
  expect(cssProblem(css)).toMatch(/\w/);
});

test.each([
  ['<table><tr><td>x</table>', 'body > table > tbody > tr > td'],
  ['<table><td><b>a<td>x</table>', 'tbody > tr > td:nth-child(2)'],
  ['<table><div>x</div><tr><td>a</table>', 'body > div'],
  ['<a><p>x</a>', 'body > p > a'],
  ['<title>x</title><p>a', 'head > title'],
  ['<template><p>a</p></template><noscript><p>b</p></noscript><p>x', 'p'],
  ['<template><p>a</p></template><noscript><p>b</p></noscript><p><b>x', 'p'],
])('%s has the tree that a browser gives it', (body, css) => expect(texts(body, css)).toEqual(['x']));

const LAZY = `<figure><img src=1><noscript><b>é</b> <img src=2></noscript><img src=3></figure>
  <p>a<noscript><img src=4><noscript><img src=5></noscript></noscript></p>`;

test.each([
  ['noscript img', '245'],
  ['figure > NOSCRIPT > img', '2'],
  ['noscript img, figure img', '12345'],
  ['noscript:nth-child(2) img', '2'],
  ['noscript:has(b) img', '2'],
  ['noscript + img', '3'],
  ['figure:has(noscript b) > img', '13'],
  ['figure :not(noscript)', '13'],
])('%s finds images %s, where some are in noscript', (css, found) => {
  const { root } = page(Buffer.from(LAZY));
  const sources = (selector) => selectAll(selector, root).map(({ attribs }) => attribs.src);
  expect([sources(css).join(''), sources('img').join('')]).toEqual([found, '13']);
});

test("a noscript's text is read only by naming it", () => {
  const { records } = extract(LAZY, [text('named', 'noscript'), text('around', 'body')]);
  expect(records).toEqual([{ named: 'é', around: 'a' }]);
});

test('sparing attributes from being read changes no match', () => {
  const markup = pieces(
    ['<p ', '<B ', 'class=', 'CLASS=', 'id=', '"', 'a', 'A', '_', '-', '&#97;', '&lowbar;', 'é', ' ', '>'],
    14,
  );
  const selectors = [
    '.a',
    'p.a_',
    '#a',
    '.é',
    '[class]',
    '[class=A i]',
    '[class^="a "]',
    '[id!=a]',
    'b[id*=_]',
    '[id|=a]',
  ];
  holds(
    fc.property(markup, fc.constantFrom(...selectors), (soup, css) => {
      const html = `<p class="${soup}"><b id=${soup}>`;
      const attribsOf = (elements) => elements.map(({ attribs }) => attribs);
      const plain = selectPlainly(css, parse(html, { treeAdapter: adapter }));
      expect(attribsOf(selectAll(css, page(Buffer.from(html)).root))).toEqual(attribsOf(plain));
    }),
    1000,
  );
});

test('bytes are read by the header, else the meta tag, else as UTF-8', () => {
  const legacy = (head) => Buffer.from(`${head}<p>\x80\xe9`, 'latin1');
  expect(texts(legacy(''), 'p', { 'content-type': 'text/html; charset="ISO-8859-1"' })).toEqual(['€é']);
  expect(texts(legacy('<meta charset=windows-1252>'), 'p')).toEqual(['€é']);
  expect(texts(Buffer.from('<p>€é'), 'p')).toEqual(['€é']);
  expect(texts(Buffer.from('\ufeff<p>€é', 'utf16le'), 'p')).toEqual(['€é']);
});

test.each([
  ['PAGE_TOO_DEEP', () => '<div>'.repeat(100_000)],
  ['PAGE_TOO_DEEP', () => `<td>${'<div>'.repeat(100_000)}`],
  ['PAGE_TOO_LARGE', () => new Uint8Array(33 * 2 ** 20)],
])('%s is refused', (code, body) => expect(() => page(body())).toThrow(expect.objectContaining({ code })));

test('what noscript holds counts towards the limit on elements', () => {
  const { root } = page(`<noscript>${'<br>'.repeat(1000)}</noscript>`.repeat(251));
  expect(() => selectAll('noscript br', root)).toThrow(expect.objectContaining({ code: 'PAGE_TOO_LARGE' }));
});
