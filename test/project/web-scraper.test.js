import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importWebScraper } from '../../dist/project/web-scraper/import.js';
import { extract } from '../extract/pages.js';
import { dataPath, describeWithData } from '../support/shared.js';
import { failure, load } from './support.js';

const URL = 'https://shop.example/a/';
const node = (id, type, parentSelectors = ['_root'], more = {}) => ({
  id,
  type: `Selector${type}`,
  parentSelectors,
  selector: `.${id}`,
  ...more,
});
const loadText = (text) => load('webScraper: e.json', { without: ['start', 'pages'], files: { 'e.json': text } });
const loadExport = (selectors, top) => loadText(JSON.stringify({ _id: 'x', startUrl: URL, selectors, ...top }));
const pagesOf = async (selectors) => (await loadExport(selectors)).graph.pages;

test('a cycle of links ends, and a selector runs under each parent', async () => {
  const pages = await pagesOf([
    node('next', 'Link', ['_root', 'next'], { multiple: true }),
    node('price', 'Text', ['_root', 'next'], { regex: '(\\d)+', selector: '_parent_' }),
    node('photo', 'Image'),
    node('maker', 'Link'),
  ]);
  const shared = [
    { name: 'next', page: 'next' },
    { css: null, regex: { group: 0 } },
  ];
  expect(Object.keys(pages)).toEqual(['_root', 'next']);
  expect(pages.next.selectors).toMatchObject(shared);
  expect(pages._root.selectors).toMatchObject([...shared, { name: 'photo-src' }, { name: 'maker' }]);
});

test.each([[['more']], [['_root', 'more']]])("a pagination's child of %j runs once on every page", async (parents) => {
  const pages = await pagesOf([node('more', 'Pagination'), node('name', 'Text', parents)]);
  const selectors = [{ page: 'more', pagination: true, source: 'auto' }, { name: 'name' }];
  expect(pages).toMatchObject({ _root: { selectors }, more: { selectors } });
});

test('an element may be its own parent', async () => {
  const pages = await pagesOf([node('reply', 'Element', ['_root', 'reply']), node('by', 'Text', ['reply'])]);
  expect(JSON.stringify(pages).match(/"name":"by"/g)).toHaveLength(8);
});

test('tables, groups and sitemaps', async () => {
  const columns = [true, false].map((extract) => ({ header: `H${extract}`, name: `${extract}`, extract }));
  const pages = await pagesOf([
    node('map', 'SitemapXmlLink', ['_root'], { sitemapXmlUrls: [`${URL}s.xml`], sitemapXmlMinimumPriority: '0.5' }),
    node('sizes', 'Table', ['map'], { columns, tableDataRowSelector: 'tbody tr' }),
    node('tags', 'Group', ['map'], { extractAttribute: 'href' }),
  ]);
  expect(pages._root.selectors).toMatchObject([{ page: 'map', sitemap: { minPriority: 0.5 } }]);
  expect(pages.map.selectors).toMatchObject([
    { columns: [{ name: 'true', header: 'Htrue' }], dataRows: 'tbody tr' },
    { list: { attribute: 'href' } },
  ]);
});

test.each([
  ['[9-11]', ['9', '10', '11']],
  ['[08-10]', ['08', '09', '10']],
  ['[0-25:10]#top', ['0', '10', '20']],
])('the range %s', async (range, ends) => {
  const { graph } = await loadExport([node('x', 'Text')], { startUrl: [URL + range] });
  expect(graph.starts.map(({ url }) => url)).toEqual(ends.map((end) => URL + end));
});

test.each([
  [{ startUrl: `${URL}[1-99999999999999999999]` }, 'more than 100000'],
  [{ startUrl: `${URL}[1-5:0]` }, 'does not count up'],
  [{ startUrl: `${URL}[1-2]/[1-2]` }, 'two ranges'],
  [{ startUrl: `${URL}#/page/[1-2]` }, 'route after #, which needs a browser'],
  [{ startUrl: 'https://shop.example/b' }, 'mayfetch.yaml:1:13: "https://shop.example/b" is outside the scope'],
  [{ startUrl: 'https://me:hunter2@shop.example/a/' }, 'login'],
  [{ websiteStateSetup: { actions: [{ value: 'hunter2' }] } }, 'websiteStateSetup'],
])('%j is refused', async (top, cause) => {
  const { message } = await failure(loadExport([node('x', 'Text')], top));
  expect(message).toContain(cause);
  expect(message).not.toContain('hunter2');
});

test('broken JSON is not quoted', async () => {
  const { message } = await failure(loadText('{"password": hunter2}'));
  expect(message).toContain('not valid JSON');
  expect(message).not.toContain('hunter2');
});

test.each([
  ['ElementClick', { clickElementSelector: 'button' }, 'needs a browser'],
  ['Element', { scroll: true }, 'needs a browser'],
  ['Pagination', { paginationType: 'clickMore' }, 'needs a browser'],
  ['Link', { linkType: 'linkFromRedirect' }, 'linkFromRedirect, which neither driver'],
  ['Text', { selector: 'iframe:iframe p' }, ':iframe, which needs a browser'],
  ['Link', { selector: 'x-y:shadow-root a' }, ':shadow-root, which needs a browser'],
  ['ElementClick', {}, 'Fill in its clickElementSelector'],
  ['ElementClick', { clickElementSelector: 'a', clickType: 'twice' }, 'clickType "twice"'],
  ['Text', { multiple: true, multipleType: 'multipleColumns' }, 'multipleType'],
  ['Text', { regex: '(' }, 'not a regex'],
  ['Text', { parentSelectors: ['leaf'] }, 'never run'],
  ['Text', { multiple: 'yes' }, 'multiple'],
  ['Future', {}, 'does not know'],
])('%s with %j is refused by name', async (type, more, cause) => {
  const { code, message } = await failure(loadExport([node('leaf', 'Text'), node('culprit', type, ['_root'], more)]));
  expect(code).toBe('INVALID_WEB_SCRAPER');
  expect(message).toMatch(new RegExp(`selector "culprit".*${cause}`));
});

describeWithData("users' exports", () => {
  test.each([
    [
      'fast',
      {
        'onedayl-ctrip_sight_comment.json': 'comment',
        'onedayl-dianping_shop_review.json': 'review',
        'onedayl-weibo_user_mblog_list.json': 'mblog',
      },
    ],
    ['fulljs', {}],
  ])('under %s each loads, or is refused naming the selector', async (driver, more) => {
    const refused = {};
    for (const file of readdirSync(dataPath('webscraper'))) {
      await importWebScraper(dataPath('webscraper', file), driver).catch(({ message }) => {
        refused[file] = /selector "(.*?)"/.exec(message)?.[1];
      });
    }
    expect(refused).toEqual({
      'memoriadecalcu-ImovelWeb.json': 'Preço',
      'onedayl-cn_region_2019.json': 'city',
      ...more,
    });
  });
});

test.each([
  ['a regex sees the text as it is written', { selector: 'p', regex: 'Size:.*' }, 'Size:  4'],
  ['_parent_ may stand after a comma', { selector: 'i, _parent_', regex: '\\w+' }, 'new'],
  ['_parent_ is then a fallback', { selector: 's, _parent_', regex: '\\w+' }, 'Size'],
  [':visible passes over what is hidden', { selector: 'i:visible' }, 'shown'],
])('%s', async (_, more, expected) => {
  const pages = await pagesOf([node('box', 'Element'), node('it', 'Text', ['box'], more)]);
  const html = '<div class=box><p>Size:  4\n Oak</p><i hidden>new</i><i>shown</i></div>';
  expect(extract(html, pages._root.selectors).records).toEqual([{ it: expected }]);
});
