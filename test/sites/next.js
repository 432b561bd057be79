import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nextShop } from '../../scripts/next-shop.js';
import { startDaemon } from '../support/daemon.js';
import { tempFolder } from '../support/files.js';
import { describeUnless } from '../support/needs.js';
import { NGINX, startNginx } from '../support/nginx.js';

const KINDS = ['Oak chair', 'Café table', 'Shelf, 24" <wide>', 'Bed & board', 'Stool'];

export const PRODUCTS = Array.from({ length: 30 }, (_, index) => {
  const number = index + 1;
  const price = 19.5 + 7 * number;
  return {
    slug: `item-${number}`,
    name: `${KINDS[index % KINDS.length]} ${number}`,
    price,
    variants: ['natural', 'black'].map((finish, step) => ({
      sku: `${number}${step}`.padStart(5, '0'),
      finish,
      price: price + 10 * step,
      inStock: (number + step) % 4 > 0,
    })),
  };
});

export function describeWithNext(name, suite) {
  describeUnless((!NGINX || !nextShop.isInstalled()) && 'nginx and a built Next.js site (npm run peers)', name, suite);
}

/**
 * A built Next.js shop behind nginx, with `PRODUCTS` at /shop/1 to /shop/3 and /product/<slug>, until the test file ends.
 * It gives what `startNginx` does, with `setProducts(list)`.
 */
export async function startNext() {
  const folder = tempFolder();
  const [CATALOGUE, SOCKET] = ['catalogue.json', 'next.sock'].map((name) => join(folder, name));
  const setProducts = (products) => writeFileSync(CATALOGUE, JSON.stringify(products));
  setProducts(PRODUCTS);
  const env = { ...nextShop.env, CATALOGUE, SOCKET };
  await startDaemon(process.execPath, ['server.js'], { cwd: nextShop.folder, env, listens: SOCKET });
  const server = `location / { proxy_pass http://unix:${SOCKET}; proxy_http_version 1.1; proxy_set_header Host $http_host; }`;
  return { ...(await startNginx({ root: folder, server })), setProducts };
}
