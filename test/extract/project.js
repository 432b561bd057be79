import { extractPage } from '../../dist/extract/extract.js';
import { prepareReading } from '../../dist/extract/libraries.js';
import { parseResponse } from '../../dist/extract/response.js';
import { load } from '../project/support.js';
import { url } from './pages.js';

export const JSON_TYPE = { 'content-type': 'application/json' };
export const FETCHED_AT = Date.UTC(2026, 2, 10, 12, 30);

/** The graph of a project whose page type `list` is this YAML or object. There is a type `item` to follow links to. */
export async function graphOf(type) {
  const written = typeof type === 'string' ? `{ ${type} }` : JSON.stringify(type);
  return (await load(`pages: { list: ${written}, item: { fields: { name: h1 } } }`)).graph;
}

/** Reads a response as a run does. */
export async function read(written, body, { headers = {}, at = url, countsAll = false } = {}) {
  const type = (await graphOf(written)).pages.list;
  await prepareReading([type]);
  const page = parseResponse({ url: at, headers, body: Buffer.from(body) }, type);
  const options = { token: 'ExampleBot', headers, fetchedAt: FETCHED_AT, countsAll };
  return { page, type, ...extractPage(page, type, { url: at, page: 'list', inherited: {} }, options) };
}

export async function fieldValue(field, body, options) {
  const { records } = await read(`fields: { it: ${field} }`, body, options);
  return records[0]?.it ?? null;
}
