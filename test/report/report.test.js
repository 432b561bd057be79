import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { pilot, review, run, writeReport } from 'mayfetch/scrape';
import { expect, onTestFinished, test } from 'vitest';
import { describeWithChromium, launchChromium } from '../support/browser.js';
import { runCli } from '../support/cli.js';
import { serve } from '../support/server.js';
import { html, serveShop, shopProject } from '../support/shop.js';
import { projectAt, START } from './history.js';

const MARKUP = '</pre><script>document.title="x"</script><img src="x">';
const PAGE = { headers: { 'content-type': 'text/html' }, body: '<main><h1>Chairs</h1><p>Oak and ash.</p></main>' };

async function reviewed(terms) {
  const robots = `# ${MARKUP}\r\nUser-agent: *\r\nDisallow: /catalog/private/\r\nContent-Signal: ai-train=no\r\n`;
  const site = await serve({ '/robots.txt': robots, '/catalog/': PAGE });
  const job = await projectAt(site.origin, terms);
  await review(job.project);
  const report = async () =>
    readFileSync(await writeReport(job.project, { output: join(job.folder, 'r.html') }), 'utf8');
  return { ...job, site, report };
}

const spaced = (length, gap, from = START) => Array.from({ length }, (_, n) => ({ at: from + n * gap }));
const rates = (page) => new Set(page.match(/at [\d.]+ a second, budget [\d.]+/g));

test('a new project has nothing to report, and status says where to start', async () => {
  const { cli, folder } = await projectAt();
  expect((await cli('report')).code).toBe(1);
  expect(await cli('status')).toMatchObject({ code: 0, stdout: expect.stringMatching(/Next: .*mayfetch review/) });
  expect(readdirSync(folder)).toEqual(['mayfetch.yaml']);
});

test('a review alone is reported with its five layers, and no request is sent', async () => {
  const { cli, folder, site } = await reviewed('unsure');
  const requests = site.log.length;
  expect((await cli('report')).code).toBe(0);
  const page = readFileSync(join(folder, 'report.html'), 'utf8');
  expect(page).toMatch(/>ask<.*Crawling rules.*Load.*Access controls.*Terms and.*Data rights.*as reviewed/s);
  expect(page).toContain('<code>Content-Signal: ai-train=no</code> <small>line 4');
  expect(JSON.parse((await cli('status', '--json')).stdout)).toMatchObject({ review: { outcome: 'ask' }, runs: [] });
  expect(site.log).toHaveLength(requests);
});

test('status says why each run ended, without control characters', async () => {
  const { add, cli } = await reviewed();
  await add({ state: 'rejected', reasons: ['Too few records.', 'Too many failures.'] });
  await add({ state: 'paused', reasons: ['A \u001bchallenge.'] });
  expect((await cli('status')).stdout).toMatch(
    /1 +run .*rejected .*Too few records.\n +Too many failures.\n2 +run .*paused .*A challenge.\n\nReview 1.*proceed\nKept: 1 page, in .*\nNext: .*mayfetch run\n$/,
  );
});

test('the chart shows a run on its budget as on it, and one over it as over', async () => {
  const { add, report } = await reviewed();
  await add({ requests: spaced(997, 500) });
  expect(rates(await report())).toEqual(new Set(['at 2 a second, budget 2']));
  await add({ requests: spaced(997, 250) });
  expect(rates(await report())).toEqual(new Set(['at 4 a second, budget 2']));
});

test('a wait counts in no rate, and the report says when requests resumed', async () => {
  const { add, report } = await reviewed();
  const requests = [...spaced(20, 50), ...spaced(20, 50, START + 66_000)].map((each) => ({ ...each, interval_ms: 50 }));
  await add({ requests });
  const page = await report();
  expect(rates(page)).toEqual(new Set(['at 20 a second, budget 20']));
  expect(page).toContain('Requests resumed at 2026-01-05 03:01:06 UTC, after 65.1 s with none.');
});

test('a slow pace, even in bursts, is not taken for waits', async () => {
  const { add, report } = await reviewed();
  await add({ requests: spaced(9, 20_000) });
  expect(await report()).not.toContain('Requests resumed');
  await add({ requests: spaced(30, 10_000).flatMap(({ at }) => spaced(10, 10, at)) });
  expect(await report()).not.toContain('Requests resumed');
});

test('one slow answer is off the latency scale, and a slow stretch is on it', async () => {
  const { add, report } = await reviewed();
  const topOf = (page) => Number([...page.matchAll(/text-anchor="end">([\d,]+)</g)].at(-1)[1].replace(',', ''));
  const slowAt = (isSlow) => spaced(90, 500).map((each, n) => ({ ...each, latency_ms: isSlow(n) ? 30_000 : 80 }));
  await add({ requests: slowAt((n) => n === 40) });
  expect(topOf(await report())).toBe(300);
  expect(await report()).toContain('Off the scale, up to 30 s');
  await add({ requests: slowAt((n) => n > 80) });
  expect(topOf(await report())).toBe(40_000);
});

test('holds, releases, checks, a lost host and a killed process are told in order', async () => {
  const { add, report } = await reviewed();
  const host = 'cdn.example';
  const events = [
    { type: 'checked', host, condition: 'bad-pages', isGood: true },
    { type: 'host-held', host, condition: 'server-errors' },
    { type: 'host-released', host },
    { type: 'resumed', review: 1 },
    { type: 'host-stopped', host, condition: 'challenge', message: 'It sent a challenge.', url: null },
    { type: 'ended', state: 'accepted' },
  ];
  await add({ journal: events.map((event, n) => ({ at: START + 9000 * (n + 1), ...event })) });
  expect(await report()).toMatch(
    /Checked cdn.*It still was.*Held cdn.*Released cdn.example after 9 s.*without warning.*Resumed after 9 s.*Went on without cdn.*It sent a challenge.*Ended as/s,
  );
});

test('a URL in another script can be read and copied, and marks of direction are kept', async () => {
  const { add, report } = await reviewed();
  const [url, disguised] = ['כיסא-עץ', 'a\u202Eb\u2215c'].map((path) => encodeURI(`https://shop.example/${path}`));
  await add({
    skipped: [url, disguised].map((each) => ({ url: each, detail: 'Disallow: /' })),
    quarantined: [{ name: 'כיסא\u200F (2)\u202E' }],
  });
  const page = await report();
  expect(page).toContain(`>כיסא-עץ</bdi></code><br><small class="exact">${url}<`);
  expect(page).toContain(`<code>${disguised}</code>`);
  expect(page).toContain('<bdi>כיסא\u200F (2)\uFFFD</bdi>');
});

test('a large run makes a small report with full counts', async () => {
  const { add, report } = await reviewed();
  const skipped = Array.from({ length: 3000 }, (_, n) => ({
    url: `https://shop.example/${n}`,
    detail: 'Disallow: /p',
  }));
  await add({ requests: spaced(20_000, 500), skipped });
  const page = await report();
  expect(page.length).toBeLessThan(100_000);
  expect(page).toMatch(
    /20,000 requests.*Disallow: \/p <small>3,000 URLs.*And 2,975 more.*mayfetch export --pages --run 1/s,
  );
});

test('a real run that paused is reported with its pause and skipped rule, and exports nothing', async () => {
  const shop = await serveShop({ robots: 'User-agent: *\nDisallow: /catalog/item/7\n' });
  const { cli, cwd, file } = shopProject(shop, { keepPages: false });
  await pilot(file);
  shop.turn = ({ id }) => id === 15 && html('', { status: 403, headers: { 'cf-mitigated': 'challenge' } });
  expect((await run(file)).outcome).toBe('paused');
  await cli('report');
  const page = readFileSync(join(cwd, 'report.html'), 'utf8');
  expect(page).toMatch(/>paused<.*>challenge<.*<code>\.mayfetch.*line 2: Disallow: \/catalog\/item\/7/s);
  expect(page).toMatch(/Next:.*mayfetch run.*<b>1<\/b> Pause</s);
  expect(page).not.toContain(cwd);
  expect(await cli('export')).toMatchObject({ code: 1, stdout: '' });
});

describeWithChromium('in a browser', () => {
  test("a site's text stays text, nothing is loaded, and the page fits a phone", async () => {
    const { add, report, folder } = await reviewed();
    await add({
      state: 'paused',
      reasons: [MARKUP],
      requests: [...spaced(30, 500), ...spaced(30, 500, START + 86_400_000)].map((each) => ({ ...each, host: MARKUP })),
      journal: [
        {
          at: START + 15_000,
          type: 'paused',
          pause: { condition: 'challenge', message: MARKUP, url: MARKUP, savedPage: null },
        },
        { at: START + 86_400_000, type: 'resumed', review: 1 },
        { at: START + 86_400_001, type: 'host-stopped', host: MARKUP, condition: 'login', message: MARKUP },
      ],
      quarantined: [{ [MARKUP]: MARKUP }],
      skipped: [{ url: `https://shop.example/${'a'.repeat(500)}`, detail: MARKUP }],
      fill: [{ page: 'product', field: MARKUP, required: true, filled: 9999, total: 10_000 }],
    });
    await report();
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 360, height: 700 } });
    const requested = [];
    page.on('request', (request) => requested.push(request.url()));
    const url = pathToFileURL(join(folder, 'r.html')).href;
    await page.goto(url);
    expect(requested).toEqual([url]);
    expect(await page.locator('script, img, a').count()).toBe(0);
    expect(await page.locator('pre').textContent()).toContain(MARKUP);
    expect(await page.locator('line.pause').count()).toBe(2);
    expect(await page.locator('main').textContent()).toContain('99.9% of 10,000');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});

test.each([80, 120])('status fits a long reason into %i columns', async (columns) => {
  const { add, folder: cwd } = await reviewed();
  const reason = 'The site answered with a challenge. '.repeat(8).trim();
  await add({ state: 'paused', reasons: [reason] });
  const { stdout } = await runCli(['status'], { cwd, env: { COLUMNS: String(columns) } });
  expect(stdout.split('\n').filter((line) => line.length > columns)).toEqual([]);
  expect(stdout.replace(/\s+/g, ' ')).toContain(reason);
});

test('once a change is accepted, status says only to go on', async () => {
  const { add, cli } = await reviewed();
  await add({ state: 'paused', reasons: ['robots.txt has changed.'] });
  expect((await cli('status')).stdout).toContain('Next: Deal with the cause');
  await cli('review', '--accept');
  expect((await cli('status')).stdout).toContain('Next: Go on from where it stopped');
});
