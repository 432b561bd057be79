import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { loadProject } from '../../dist/project/load.js';
import { projectJsonSchema } from '../../dist/project/schema.js';
import { tempFile, tempFolder } from '../support/files.js';
import { failure, load } from './support.js';

const EXAMPLES = fileURLToPath(new URL('../../examples', import.meta.url));

test('the published JSON Schema is current (npm run schema)', () => {
  const published = readFileSync(new URL('../../schema/mayfetch.schema.json', import.meta.url), 'utf8');
  expect(JSON.parse(published)).toEqual(projectJsonSchema());
});

test('the example loads from its folder, as plain JSON, however it is saved', async () => {
  const project = await loadProject(EXAMPLES);
  expect(JSON.parse(JSON.stringify(project))).toStrictEqual(project);
  expect(project).toMatchObject({
    dataFolder: join(EXAMPLES, '.mayfetch'),
    rate: { intervalMs: 3000, concurrency: 1 },
    quality: { minRecords: 200, maxRecordDrop: 0.2, minFieldFill: 0.95 },
    pause: { window: 10, latencyMs: 1000 },
  });
  expect(project.graph.pages.shelf.selectors).toMatchObject([
    { kind: 'value', name: 'family', css: 'h1' },
    { kind: 'element', multiple: true, children: [{ name: 'badge' }, { page: 'packet', pagination: false }] },
    { kind: 'link', page: 'shelf', multiple: true, pagination: true },
  ]);
  const windows = `\ufeff${readFileSync(project.file, 'utf8').replaceAll('\n', '\r\n')}`;
  expect((await loadProject(tempFile(windows, 'mayfetch.yaml'))).graph).toEqual(project.graph);
});

test('a missing file suggests init', async () => {
  expect((await failure(loadProject(tempFolder()))).message).toContain('mayfetch init');
});

test('a missing file names the YAML files beside it, and a URL is told from a path', async () => {
  const other = tempFile('', 'price-watch.yaml');
  expect((await failure(loadProject(dirname(other)))).message).toMatch(/YAML files there: ".*price-watch.yaml"\.$/);
  expect(await failure(loadProject('https://shop.example/'))).toMatchObject({
    code: 'NO_PROJECT',
    message: expect.stringContaining('A URL is not a project file'),
  });
});

test('missing layers are unsure, and paths start from the file', async () => {
  const { review, file, dataFolder, store } = await load('store: hosts.db', { name: 'shop.yaml' });
  expect([review.access.status, review.terms.status, review.dataRights.status]).toEqual(Array(3).fill('unsure'));
  expect([dataFolder, store]).toEqual([join(dirname(file), '.mayfetch', 'shop'), join(dirname(file), 'hosts.db')]);
});

test.each([
  ['0', 0],
  ['0s', 0],
  ['500ms', 500],
  ['1.1 s', 1100],
  ['2m', 120_000],
])('an interval of %s', async (text, ms) => {
  expect((await load(`rate: { interval: ${text} }`)).rate.intervalMs).toBe(ms);
});

test.each([
  ['{ css: a, attribute: href }', { read: { from: 'url', attribute: 'href' } }],
  ['{ css: a, attribute: href, type: text }', { read: { from: 'attribute', attribute: 'href' } }],
  ['{ css: img, attribute: data-src, type: url }', { read: { from: 'url', attribute: 'data-src' } }],
  ['{ css: p, type: html, multiple: true }', { read: { from: 'html' }, list: 'values' }],
  ['{ jsonLd: Product.sku }', { read: { from: 'json-ld', path: 'Product.sku' } }],
  ['{ css: p, type: number }', { number: { locale: 'de' } }],
  ['{ css: p, type: number, locale: fr }', { number: { locale: 'fr' } }],
  ['"div #price" #quoted', { css: 'div #price' }],
  ['div # a comment', { css: 'div' }],
])('the field %s', async (text, selector) => {
  const { graph } = await load(`locale: de\npages:\n  list:\n    fields:\n      x: ${text}`);
  expect(graph.pages.list.selectors).toMatchObject([selector]);
});

test('tables, and a follow that declines to be pagination', async () => {
  const { graph } = await load(`pages:
  list:
    tables: [{ css: table, columns: { size: Size, price: { header: Price, type: number } } }]
    follow: [{ css: a, page: list, pagination: false }]`);
  expect(graph.pages.list.selectors).toMatchObject([
    { kind: 'table', columns: [{ header: 'Size' }, { name: 'price', number: { locale: null } }] },
    { kind: 'link', pagination: false },
  ]);
});

test.each([
  ['version: 2\nfuture: true', '1:10', 'Upgrade mayfetch'],
  ['browser: { refuseHosts: ["https://ads.example"] }', '1:26', 'not a host'],
  ['rate: { interval: 2 }', '1:19', 'ambiguous'],
  ['rate: { intervall: 2s }', '1:9', 'Did you mean "interval"'],
  ['rate: { interval:2s }', '1:9', 'a space after the colon'],
  ['rate: { interval: 1s }\nrate: { interval: 2s }', '2:1', 'Merge this into the one above'],
  ['start:\n  - url: https://shop.example/a/\n    url: https://shop.example/a/2', '3:5', 'start a new entry'],
  ['pages: { list: { fields: { x: { css: a, attr: href } } } }', '1:41', 'Did you mean "attribute"'],
  ['quality: { minFieldFill: 0.9 }', '1:26', 'such as 5%'],
  ['quality: { minFieldFill: 101% }', '1:26', 'from 0% to 100%'],
  ['agent: { token: Googlebot, contact: a@b.example }', '1:17', 'never poses'],
  ['agent: { token: A, contact: call me }', '1:29', 'email address'],
  ['scope: { origins: [https://shop.example/a] }', '1:20', 'Write https://shop.example,'],
  ['start: [{ url: https://shop.example/b, page: list }]', '1:16', 'scope.paths'],
  ['start: [{ url: https://other.example/a/, page: list }]', '1:16', 'scope.origins'],
  ['start: [{ url: https://shop.example/a/, page: constructor }]', '1:47', 'use one of: "list"'],
  ['start: [{ url: "https://me:hunter2@shop.example/a/", page: list }]', '1:16', 'login'],
  ['start: [{ sitemap: "https://me:hunter2/@shop.example/", page: list }]', '1:20', 'not a URL'],
  ['start: [{ page: list }]', '1:9', 'either "url", "urls" or "sitemap"'],
  ['pages: { list: { follow: [{ css: a, page: item }] } }', '1:43', 'No page type is named "item"'],
  ['pages: { list: { fields: { x: "p[" } } }', '1:31', 'not a CSS selector'],
  ['pages: { list: { fields: { x: { css: p, regex: "(" } } } }', '1:48', 'not a regex'],
  ['pages: { list: { fields: { x: { css: p, type: numbr } } } }', '1:47', 'Did you mean "number"'],
  ['pages: { list: { fields: { x: { type: number } } } }', '1:31', 'Add "css"'],
  ['pages:\n  list:\n    fields:\n      x:\n        css: div #price', '5:18', '"div #price"'],
  ['pages:\n  list:\n    fields:\n      x: div #price', '4:14', '"div #price"'],
  ['locale: en_US', '1:9', 'language tag'],
  ['schedule: { cron: "0 3 * *" }', '1:19', 'five fields'],
  ['schedule: { cron: "0 25 * * *" }', '1:19', 'not a cron pattern'],
  ['schedule: { cron: "0 3 30 2 *" }', '1:19', 'never'],
  ['schedule: { cron: "0 3 * * *", timezone: Riga }', '1:42', 'IANA'],
])('%j is one mistake, at %s', async (text, place, fix) => {
  const { mistakes } = await failure(load(text));
  expect(mistakes).toEqual([expect.stringContaining(`mayfetch.yaml:${place}: `)]);
  expect(mistakes[0]).toContain(fix);
  expect(mistakes[0]).not.toContain('hunter2');
});
