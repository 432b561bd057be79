import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { parsePage } from '../../dist/extract/document.js';
import { extractPage } from '../../dist/extract/extract.js';
import { dataPath } from '../support/shared.js';

export const url = 'https://shop.example/a/list';
export const page = (body, headers = {}) => parsePage({ url, headers, body });
export const text = (name, css, more) => ({ kind: 'value', name, css, read: { from: 'text' }, ...more });

export function extract(body, selectors, { headers = {}, inherited = {}, ...markers } = {}) {
  const task = { url, page: 'list', inherited };
  return extractPage(page(body, headers), { selectors, ...markers }, task, { token: 'ExampleBot', headers });
}

/** Every real page in the shared data, as `{ name, body }`. */
export function* savedPages(folders = ['pages', 'products', 'articles', 'lists']) {
  for (const folder of folders) {
    for (const file of readdirSync(dataPath(folder), { recursive: true }).filter((name) => name.includes('.htm'))) {
      const bytes = readFileSync(dataPath(folder, file));
      yield { name: `${folder}/${file}`, body: file.endsWith('.gz') ? gunzipSync(bytes) : bytes };
    }
  }
}
