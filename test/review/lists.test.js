import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { review } from 'mayfetch/scrape';
import { expect, test } from 'vitest';
import { productPage, serveShop, shopProject } from '../support/shop.js';
import { robots } from './reviewing.js';

const OPEN = robots('Disallow: /cart');

/** A site for each robots.txt, and a project that lists ten products on each. */
async function listOver(files, changes) {
  const sites = await Promise.all(files.map((file) => serveShop({ robots: file })));
  for (const site of sites) site.turn = () => productPage(1);
  const project = shopProject(sites[0], {
    scope: { origins: sites.map(({ origin }) => origin), paths: ['/catalog/*'], maxPages: 1000 },
    rate: { interval: '10ms' },
    start: [{ urls: 'list.txt', page: 'product' }],
    pages: { product: { fields: { name: 'h1' } } },
    ...changes,
  });
  const urls = sites.flatMap((site) => Array.from({ length: 10 }, (_, n) => site.url(`/catalog/item/${n}`)));
  writeFileSync(join(project.cwd, 'list.txt'), urls.join('\n'));
  return { ...project, sites };
}

test('many sites are told by kind, and those that are closed or down hold up no other', async () => {
  const odd = [robots('Disallow: /'), robots('Disallow: /catalog/item/3', 'Crawl-delay: 0.5'), { status: 403 }];
  const { cli, sites } = await listOver([...odd, ...Array(27).fill(OPEN)]);
  const { code, stdout } = await cli('review');
  expect(code, stdout).toBe(0);
  for (const said of [
    '300 listed URLs: 279 allowed, 11 disallowed, 10 with no readable robots.txt',
    '27 sites: Scope /catalog/*: allowed',
    `${sites[0].origin}: Scope /catalog/*: disallowed`,
    `${sites[1].origin}: Crawl-delay: 0.5 s`,
    `${sites[2].origin}: robots.txt was refused`,
    'A full run of 279 pages takes at least 4.5 seconds',
  ])
    expect(stdout).toContain(said);
  expect(stdout.split('\n').length).toBeLessThan(50);
  expect([sites[0].pages(), sites[2].pages()]).toEqual([[], []]);
});

test('a list with no allowed URL does not proceed', async () => {
  const { file } = await listOver([robots('Disallow: /catalog/item/')]);
  expect(await review(file)).toMatchObject({ outcome: 'change', reasons: ['robots.txt disallows every listed URL.'] });
});

test('a new rule holds a list only if it covers a listed URL, or links are followed', async () => {
  const { file, edit, sites } = await listOver([OPEN]);
  const after = async (...rules) => {
    sites[0].robots = robots(...rules);
    return (await review(file)).outcome;
  };
  expect(await after()).toBe('proceed');
  expect(await after('Disallow: /catalog/sale')).toBe('proceed');
  expect(await after('Disallow: /catalog/item/3')).toBe('ask');
  edit({ pages: { product: { fields: { name: 'h1' }, follow: [{ css: 'a', page: 'product' }] } } });
  expect(await after('Disallow: /catalog/new')).toBe('ask');
});
