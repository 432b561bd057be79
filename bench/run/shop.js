// Lists of 100 links that lead to product pages, with ETags. It tells its parent its origin, and its answers when asked.
import { createServer } from 'node:http';
import { productAt, realPages, smallPage } from './products.js';

const LINKS = 100;
const [kind, count] = process.argv.slice(2);
const products = Number(count);
let origin;
let statuses = {};

// The offer ends the body, so no scraper can stop early, and each page has a row of its own that can be checked.
const frames = (kind === 'real' ? realPages() : [smallPage]).map((page) => {
  const end = page.lastIndexOf('</body>');
  return end < 0 ? [page, Buffer.alloc(0)] : [page.subarray(0, end), page.subarray(end)];
});

function item(n) {
  const { name, price, image } = productAt(origin, n);
  const [before, after] = frames[n % frames.length];
  const offer = `<h1 class="chair-name">${name}</h1><p class="chair-price">$${price}</p><img class="chair-photo" src="${image}">`;
  return [before, Buffer.from(offer), after];
}

function list(from) {
  const link = (_, n) => `<a class="product" href="/item/${from + n}">Chair</a>`;
  const links = Array.from({ length: Math.min(LINKS, products - from) }, link).join('\n');
  const next = from + LINKS < products ? `<a rel="next" href="/list/${from + LINKS}">Next</a>` : '';
  return [Buffer.from(`<!doctype html><title>Chairs</title><main>${next}${links}</main>`)];
}

const server = createServer(({ url, headers }, response) => {
  const [, section, number] = url.split('/');
  const page = { item, list }[section];
  if (!page) return response.setHeader('content-type', 'text/plain').end('User-agent: *\nDisallow: /cart\n');
  const etag = `"${number}"`;
  const status = headers['if-none-match'] === etag ? 304 : 200;
  statuses[status] = (statuses[status] ?? 0) + 1;
  if (status === 304) return response.writeHead(304, { etag }).end();
  const parts = page(Number(number));
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  response.writeHead(200, { etag, 'content-type': 'text/html; charset=utf-8', 'content-length': length });
  for (const part of parts) response.write(part);
  response.end();
}).listen(0, '127.0.0.1', () => {
  origin = `http://127.0.0.1:${server.address().port}`;
  process.send(origin);
});
process.on('message', () => {
  process.send(statuses);
  statuses = {};
});
process.on('disconnect', () => process.exit());
