import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { redirect, serve } from '../support/server.js';
import { html, serveShop } from '../support/shop.js';

async function init(url, flags = ['--contact', 'bot@walks.test']) {
  const cwd = tempFolder();
  const result = await runCli(['init', url, '--auto', '--store', 'memory', ...flags], { cwd });
  const file = join(cwd, 'mayfetch.yaml');
  return { ...result, project: existsSync(file) ? readFileSync(file, 'utf8') : null };
}

const KETTLE = html('<h1>Kettle</h1><p class="price">€49.50</p><button>Add to cart</button>');

test("init --auto follows a redirect to the site's other origin, and leaves the review to the owner", async () => {
  const shop = await serve({ '/kettle': KETTLE });
  const old = await serve({ '/kettle': redirect(shop.url('/kettle'), 301) });
  const { code, stdout, project } = await init(old.url('/kettle'));
  expect([code, shop.paths().filter((path) => path !== '/robots.txt')]).toEqual([0, ['/kettle']]);
  expect(stdout).toMatch(/price +49.5\n/);
  expect(project).toContain(`origins: ["${shop.origin}"]`);
  expect(project.match(/status: \w+/g)).toEqual(Array(3).fill('status: unsure'));
});

test.each([
  ['a challenge', html('Just a moment', { status: 403, headers: { 'cf-mitigated': 'challenge' } }), 3, /challenge/],
  ['a refusal', html('No', { status: 403 }), 3, /403/],
  ['a script shell', html('<div id="root"></div><script src="/app.js"></script>'), 1, /needs a browser/],
  ['a page with nothing on it', html('<h1>Welcome</h1><p>Call us.</p>'), 1, /no list, product or dated post/],
])('init --auto writes nothing for %s, and asks once', async (_, page, code, message) => {
  const site = await serve({ '/': page });
  expect(await init(site.url('/'))).toMatchObject({ code, stderr: expect.stringMatching(message), project: null });
  expect(site.paths().filter((path) => path !== '/robots.txt')).toEqual(['/']);
});

test.each([
  ['that robots.txt disallows', '/cart', undefined, 1, /Disallow: \/cart/],
  ['with no contact', '/catalog/', [], 2, /--contact/],
])('init --auto requests no page %s', async (_, path, flags, code, message) => {
  const shop = await serveShop();
  expect(await init(shop.url(path), flags)).toMatchObject({
    code,
    stderr: expect.stringMatching(message),
    project: null,
  });
  expect(shop.pages()).toEqual([]);
});

test('init --auto follows no link of a page that says nofollow', async () => {
  const cards = [1, 2, 3, 4].map((id) => `<li><h2><a href="/item/${id}">Oak chair ${id}</a></h2><b>€${id}.50</b>`);
  const body = `<main><ul>${cards.join('')}</ul><a rel="next" href="/?page=2">Next</a></main>`;
  const site = await serve({ '/': html(body, { headers: { 'x-robots-tag': 'nofollow' } }) });
  expect(await init(site.url('/'))).toMatchObject({ code: 0, stdout: expect.stringMatching(/nofollow.*Oak chair 1/s) });
  expect(site.paths().filter((path) => path !== '/robots.txt')).toEqual(['/']);
});
