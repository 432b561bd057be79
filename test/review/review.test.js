import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, test } from 'vitest';
import { listReviews, reviewById, robotsFileOf } from '../../dist/db/reviews.js';
import { jsonLines } from '../support/cli.js';
import { redirect } from '../support/server.js';
import { CLEAR, robots, shop } from './reviewing.js';

const layers = (review) => ({ review: { ...CLEAR, ...review } });
const personal = { dataRights: { status: 'clear', personalData: true } };
const daily = { schedule: { cron: '0 3 * * *', timezone: 'UTC' } };

describe('the outcome', () => {
  test.each([
    ['a blocked layer', 'stop', robots(), layers({ terms: { status: 'blocked' } })],
    ['a wholly disallowed scope', 'stop', robots('Disallow: /catalog'), {}],
    ['a wholly disallowed site', 'stop', robots('Disallow: /'), { scope: { paths: ['/*'] } }],
    ['missing layers', 'ask', robots('Allow: /'), { review: {} }],
    ['personal data', 'ask', robots(), layers(personal)],
    [
      'qualified personal data',
      'proceed',
      robots(),
      layers({ ...personal, qualified: { by: 'Counsel', date: '2026-01-05' } }),
    ],
    ['a disallowed start', 'change', robots('Disallow: /catalog/$'), {}],
    ['a disallowed pattern', 'change', robots('Disallow: /b/'), { scope: { paths: ['/catalog/*', '/b/*'] } }],
    [
      'a delay too long for the schedule',
      'change',
      robots('Crawl-delay: 1'),
      { ...daily, scope: { maxPages: 90_000 } },
    ],
    ['a delay that fits', 'proceed', robots('Crawl-delay: 1'), { ...daily, scope: { maxPages: 80_000 } }],
    [
      'an uneven schedule',
      'change',
      robots(),
      { schedule: { cron: '0,1 3 * * *', timezone: 'UTC' }, scope: { maxPages: 9000 } },
    ],
    ['no robots.txt', 'proceed', { status: 404 }, {}],
  ])('%s gives %s', async (_, outcome, file, settings) => {
    const site = await shop(file);
    site.edit(settings);
    const review = await site.review();
    expect(review).toMatchObject({ outcome, notNow: false });
    if (outcome === 'stop') expect(site.pages()).toEqual([]);
  });

  test('Visit-time lengthens a run, and a schedule outside it is named', async () => {
    const site = await shop(robots('Crawl-delay: 1', 'Visit-time: 0600-0700'));
    site.edit({ ...daily, ...layers({ terms: { status: 'blocked' } }), scope: { maxPages: 5400 } });
    const review = await site.review();
    expect(review.layers.load).toMatchObject({ fits: false, durationMs: 24.5 * 3_600_000 });
    expect(review.reasons.at(-1)).toContain('starts outside the Visit-time');
  });
});

describe('probes', () => {
  test.each([
    ['401', { status: 401 }, 'stop'],
    ['a redirect to a login', redirect('/login?next=/catalog/'), 'stop'],
    ['403', { status: 403 }, 'ask'],
    ['451', { status: 451 }, 'ask'],
    ['a challenge', { status: 403, headers: { 'cf-mitigated': 'challenge' } }, 'ask'],
    ['a redirect out of scope', redirect('/elsewhere'), 'proceed'],
  ])('%s is judged from one request', async (_, answer, outcome) => {
    const site = await shop();
    site.routes['/catalog/'] = answer;
    expect((await site.review()).outcome).toBe(outcome);
    expect(site.pages()).toEqual(['/catalog/']);
  });

  test('are five at most, hops included, and never of a disallowed URL', async () => {
    const site = await shop(robots('Disallow: /catalog/2'));
    site.edit({ starts: [1, 2, 3, 4, 5, 6, 7].map((n) => `/catalog/${n}`) });
    Object.assign(site.routes, { '/catalog/1': redirect('/catalog/new'), '/catalog/3': redirect('/catalog/2') });
    await site.review();
    expect(site.pages()).toEqual(['1', 'new', '3', '4', '5'].map((name) => `/catalog/${name}`));
  });

  test('a login in front of only some pages asks', async () => {
    const site = await shop();
    site.edit({ starts: ['/catalog/', '/catalog/trade'] });
    site.routes['/catalog/trade'] = { status: 401 };
    expect((await site.review()).outcome).toBe('ask');
  });

  test('come from the sitemap where the project names no page', async () => {
    const site = await shop();
    const entries = ['/about', '/catalog/1'].map((path) => `<url><loc>${site.url(path)}</loc></url>`);
    site.routes['/map.xml'] = `<urlset>${entries.join('')}</urlset>`;
    site.edit({ start: [{ sitemap: site.url('/map.xml'), page: 'item' }] });
    await site.review();
    expect(site.pages()).toEqual(['/map.xml', '/catalog/1']);
  });

  test('a long pause means not now', async () => {
    const site = await shop();
    site.routes['/catalog/'] = { status: 429, headers: { 'retry-after': '3600' } };
    expect(await site.review()).toMatchObject({ outcome: 'ask', notNow: true });
  });
});

test('the log keeps each review and its file, and refuses to change', async () => {
  const site = await shop();
  const project = await site.load();
  expect(await listReviews(project)).toEqual([]);
  expect(existsSync(project.dataFolder)).toBe(false);
  const review = await site.review();
  expect(await reviewById(project, review.id)).toEqual(review);
  const bytes = await robotsFileOf(project, review.layers.crawlingRules[0].file.sha256);
  expect(Buffer.from(bytes).toString()).toBe(site.robots);
  const log = new DatabaseSync(join(project.dataFolder, 'reviews.sqlite'));
  for (const sql of ['DELETE FROM reviews', "UPDATE reviews SET outcome = 'stop'", 'DELETE FROM robots_files']) {
    expect(() => log.exec(sql)).toThrow('append-only');
  }
  log.close();
});

describe('the command', () => {
  test("shows overlaps, near misses and preferences, without the site's control characters", async () => {
    const site = await shop(
      robots(
        'Disallow: /*?sort=',
        'Disallow: catalog/old/',
        'Disallow: /catalog/\x1b[2J',
        'Content-Signal: ai-train=no',
      ),
    );
    const { code, stdout } = await site.cli();
    expect(code).toBe(0);
    expect(stdout).toMatch(/Will be skipped\n {2}Disallow: \/\*\?sort= \(line 2\)/);
    for (const text of ['Line 3 (Disallow: catalog/old/)', 'ai-train=no', 'Outcome: proceed', 'not legal advice']) {
      expect(stdout).toContain(text);
    }
    expect(stdout).not.toContain('\x1b');
  });

  test.each([403, 503])('a robots.txt that answers %i exits 3', async (status) => {
    const site = await shop({ status });
    const { code, stdout } = await site.cli('--json');
    expect([code, JSON.parse(stdout).outcome, site.pages()]).toEqual([3, 'ask', []]);
  });

  test('a change exits 1 until it is accepted, and the history shows that', async () => {
    const site = await shop();
    await site.review();
    site.edit({ scope: { maxPages: 200 } });
    expect(await site.cli()).toMatchObject({ code: 1, stdout: expect.stringContaining('mayfetch review --accept') });
    expect((await site.cli('--accept')).code).toBe(0);
    const history = jsonLines((await site.cli('--history', '--json')).stdout);
    expect(history.map(({ outcome, accepted }) => `${outcome} ${accepted}`)).toEqual([
      'proceed false',
      'ask false',
      'proceed true',
    ]);
  }, 30_000);
});
