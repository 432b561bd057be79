import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { columnsOf } from '../../dist/extract/columns.js';
import { readUrlList } from '../../dist/project/url-list/read.js';
import { tempFile } from '../support/files.js';
import { holds } from '../support/property.js';
import { failure, load } from './support.js';

const [A, B] = ['https://shop.example/a/1', 'https://shop.example/a/2'];
const read = async (content, name = 'list.csv') =>
  (await readUrlList(tempFile(content, name))).map(({ url, values }) => [url, values]);
const CLEAN = `url,sku,name\n${A},007,Café\n${B},,"Oak, 24"""\n`;

test.each([
  ['nothing odd', CLEAN],
  ['a byte-order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['UTF-16 and tabs', Buffer.from(`\uFEFFurl\tsku\tname\n${A}\t007\tCafé\n${B}\t\tOak, 24"\n`, 'utf16le')],
  ['semicolons', `url;sku;name\n${A};007;Café\n${B};;Oak, 24"`],
  ['a separator of its own', `sep=~\nurl~sku~name\n${A}~007~Café\n${B}~~Oak, 24"`],
  ['a title', `Our chairs,,\nExported on Monday, by Sales\n,,\n${CLEAN}`],
  ['a title that cites a URL', `Source,https://intranet.example/\n${CLEAN}`],
  ['a title, and its own name for the URLs', `Chairs;2026\n\nsku;Seite;name\n007;${A};Café\n;${B};Oak, 24"`],
  ['empty rows and columns', `,url,sku,name,\n\n,${A},007,Café,\n,,,,\n,${B},,"Oak, 24""",\n \n`],
  ['stray spaces', ` url , sku ,name\n\u00a0${A}\u200b , "007" , Café\n${B}, , "Oak, 24""" \n`],
  ['a repeated header and comments', CLEAN.replace(B, `url,sku,name\n# later\n#${A},1,x\n${B}`)],
  ['zeros kept by a formula', CLEAN.replace('007', '="007"')],
])('a list with %s gives the same URLs and values', async (_, content) => {
  expect(await read(content)).toEqual([
    [A, { sku: '007', name: 'Café' }],
    [B, { sku: null, name: 'Oak, 24"' }],
  ]);
});

test.each([
  ['list.txt', `# chairs\n${A}\n\n  ${B},y;z\n`, [A, `${B},y;z`]],
  ['list.txt', `My chairs\n\n${A}\n${B}`, [A, B]],
  ['list.txt', `"${A}",\n${B},\n`, [A, B]],
  ['list.csv', `Chairs\nURL\n${A},x\n"${B},y"`, [`${A},x`, `${B},y`]],
  ['list.csv', `"${A},x"\n${B}`, [`${A},x`, B]],
])('%s with %j is one column', async (name, content, urls) => {
  expect(await read(content, name)).toEqual(urls.map((url) => [url, {}]));
});

test.each([
  ['list.csv', `${A},007\n${B},008`, { column2: '007' }],
  ['list.txt', `Chairs\n${A}\t007\n${B}\t008`, { column2: '007' }],
  ['list.txt', `007;${A};1,5\n008;${B};2,5`, { column1: '007', column3: '1,5' }],
  ['list.csv', `image,URL\n${B}.png,${A}`, { image: `${B}.png` }],
  ['list.csv', `#,url,note\n#1,${A},"two\r\nlines"`, { '#': '#1', note: 'two\nlines' }],
])('%s with %j passes its other columns on', async (name, content, values) => {
  expect((await read(content, name))[0]).toEqual([A, values]);
});

test.each([
  ['', 1, 'no URL in this list'],
  ['url,sku\n', 1, 'no URL in this list'],
  [`shop.example/a/0\n${A}`, 1, 'This is not a URL'],
  [`shop.example\n${A}`, 1, 'This is not a URL'],
  [`page,sku\nn/a,1\n${A},2`, 2, 'Found "n/a"'],
  [`,1,x\n${A},2,y`, 1, 'has no URL'],
  [
    `url,note\n${A},"a\nb"\n\n,1\nTotal,2`,
    5,
    'has no URL. Add one, or remove the row. Also at fault: 1 more row, from line 6',
  ],
  [`url,sku\n${A},b,007`, 2, 'more cells than the header'],
  [`${A}\n${B},b`, 2, 'may be part of the URL'],
  [`${A};1,5\n${B};2,5`, 1, 'The separator may be ";" or ","'],
  [`${A} ${B}`, 1, 'holds a space'],
  [`page,image\n${A},${B}`, 1, 'Both "page" and "image" hold URLs'],
  [`url,sku,sku\n${A},1,2`, 1, 'Two columns are named "sku"'],
  [`url,name\n${A},"Oak\n${B},Pine`, 2, 'is not closed'],
  [`url,name\n${A},"Oak\n${B},"Pine"\n`, 2, 'is not closed'],
  [Buffer.from(CLEAN, 'latin1'), 2, 'not UTF-8'],
  ['https://me:hunter2@shop.example/', 1, 'Found "https://shop.example/". This URL holds a login'],
])('%j is refused at line %i: %s', async (content, line, words) => {
  const { code, message } = await failure(read(content));
  expect(code).toBe('INVALID_URL_LIST');
  expect(message).toContain(`list.csv:${line}: `);
  expect(message).toContain(words);
});

test('whatever a CSV writer saves is read back', async () => {
  const value = fc.string({ unit: fc.constantFrom(...'a0 ,;|\t"\n'), maxLength: 6 }).map((text) => `é${text}7`);
  const url = fc.stringMatching(/^[a-z,;|]{0,5}$/).map((path) => `${A}?${path}`);
  const rows = fc.array(fc.record({ name: value, url, note: value }), { minLength: 1, maxLength: 4 });
  await holds(
    fc.asyncProperty(rows, fc.constantFrom(...',;|\t'), async (records, delimiter) => {
      const saved = stringify(records, { header: true, delimiter });
      expect(await read(saved)).toEqual(records.map(({ url, ...values }) => [url, values]));
    }),
  );
});

test.each([
  [`${A},007\n${B},008`, 'may be part of the URL'],
  [`${A},${B}\n${A}`, 'hold URLs'],
])('a text file with %j is not taken for a URL on each line', async (content, words) => {
  expect((await failure(read(content, 'list.txt'))).message).toContain(words);
});

test("a project starts from each listed URL, with the list's columns before the page's", async () => {
  const { graph } = await load(`start: [{ urls: list.csv, page: list }, { url: ${A}, page: list }]\nkey: sku`, {
    files: { 'list.csv': `sku,url\n007,${B}` },
  });
  expect(graph.starts).toEqual([
    { url: B, page: 'list', inherited: { sku: '007' }, listed: true },
    { url: A, page: 'list' },
  ]);
  expect(columnsOf(graph)).toEqual(['sku', 'title']);
});

test.each([
  ['list.csv', 'list.csv:2: "https://other.example/" is outside the scope. Add https://other.example to scope.origins'],
  ['absent.csv', 'absent.csv": no such file'],
  [A, 'For one page, write "url"'],
])('a project with urls: %s is refused', async (path, words) => {
  const files = { 'list.csv': `${A}\nhttps://other.example/` };
  expect((await failure(load(`start: [{ urls: "${path}", page: list }]`, { files }))).message).toContain(words);
});
