// What the benchmark's shop sells, and how every scraper is told to find it.
import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

export const CSS = {
  links: 'a.product, a[rel=next]',
  name: 'h1.chair-name',
  price: '.chair-price',
  image: 'img.chair-photo',
};

export const productAt = (origin, n) => ({
  name: `Oak dining chair, model ${n}`,
  price: n + 0.25,
  image: `${origin}/photos/${n}.jpg`,
});

export function realPages() {
  const folder = new URL('../../../shared/data/products/', import.meta.url);
  const files = readdirSync(folder).filter((file) => file.endsWith('.gz'));
  return files.map((file) => gunzipSync(readFileSync(new URL(file, folder))));
}

const menu = Array.from({ length: 20 }, (_, n) => `<li><a href="/rooms/${n}">Room ${n}</a></li>`).join('');
export const smallPage = Buffer.from(`<!doctype html><html lang="en"><head><title>Chairs | Shop</title></head><body>
<nav><ul>${menu}</ul></nav><main>${'<p>It comes well packed, and takes ten minutes to put together.</p>'.repeat(12)}</main></body></html>`);
