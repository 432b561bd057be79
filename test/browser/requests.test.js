import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pilot, run } from 'mayfetch/scrape';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findChromium } from '../../dist/load/browser/chromium.js';
import { exported, serveSite, siteProject } from '../run/site.js';
import { describeWithChromium } from '../support/browser.js';
import { tempFile } from '../support/files.js';
import { redirect, serve } from '../support/server.js';
import { shopProject } from '../support/shop.js';

const pilotOf = (site, settings) => {
  const pages = { item: { marker: 'h1', fields: { name: 'h1' } } };
  return pilot(siteProject(site, { driver: 'fulljs', start: [{ url: '/', page: 'item' }], pages, ...settings }).file);
};

test.each([
  ['HOME', 'Applications/Google Chrome.app/Contents/MacOS/Google Chrome'],
  ['PROGRAMFILES(X86)', 'Microsoft/Edge/Application/msedge.exe'],
])('a browser is found where its installer puts it, under %s', (variable, path) => {
  const folder = dirname(tempFile(''));
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), '');
  onTestFinished(() => vi.unstubAllEnvs());
  for (const [name, value] of Object.entries({ PATH: '', MAYFETCH_CHROMIUM: '', [variable]: folder }))
    vi.stubEnv(name, value);
  expect(findChromium(null)).toMatch(/Google Chrome$|msedge\.exe$/);
});

describeWithChromium("a page's own requests", () => {
  test("Next.js's prefetches never reach the site, and its data requests do", async () => {
    const script = `for (const headers of [{ 'Next-Router-Prefetch': '1' }, { purpose: 'prefetch' }]) fetch('/ahead', { headers });
      fetch('/data', { headers: { RSC: '1' } }).then((answer) => answer.text()).then((text) => { document.body.innerHTML = text; });`;
    const site = await serveSite({ '/': `<script>${script}</script>`, '/data': '<h1>Chair</h1>' });
    expect((await pilotOf(site)).pilot.records).toEqual([{ name: 'Chair' }]);
    expect(site.paths()).not.toContain('/ahead');
  });

  test('none goes to a host that has objected, and a page that needed it gives no record', async () => {
    const held = await serveSite({
      '/': '<h1>Lamp</h1>',
      '/price.js': { body: 'document.querySelector("p").append(5)' },
    });
    const site = await serveSite({ '/': '<h1>Chair</h1>', '/table': '<h1>Table</h1>' });
    const { file } = shopProject(site, {
      driver: 'fulljs',
      scope: { origins: [site.origin, held.origin] },
      start: [site.url('/'), site.url('/table'), held.url('/')].map((url) => ({ url, page: 'item' })),
      pages: { item: { marker: 'h1', fields: { name: 'h1' } } },
      quality: { maxFailedPages: '70%' },
    });
    held.routes['/'] = { status: 403, headers: { 'cf-mitigated': 'challenge' } };
    await run(file);
    held.log.length = 0;
    site.routes['/table'] += `<p></p><script src="${held.url('/price.js')}"></script>`;
    await run(file);
    expect(held.log).toEqual([]);
    expect(await exported(file)).toEqual([{ name: 'Chair' }]);
  });

  test('one that redirects to a refused host is reported under that host', async () => {
    const refused = await serve({});
    const site = await serveSite({
      '/': '<script src="/app.js"></script>',
      '/app.js': redirect(refused.url('/app.js')),
    });
    const { pilot: made } = await pilotOf(site, {
      browser: { timeout: '1s', refuseHosts: [new URL(refused.origin).host] },
    });
    expect(made.pages[0].detail).toContain(`${refused.url('/app.js')} (its host is under browser.refuseHosts)`);
    expect(refused.log).toEqual([]);
  });
});
