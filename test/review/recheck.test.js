import { pilot } from 'mayfetch/scrape';
import { expect, test } from 'vitest';
import { listReviews } from '../../dist/db/reviews.js';
import { CLEAR, robots, shop } from './reviewing.js';

/** The review that a pilot goes by, whether it was made for it, and what paused it. */
async function cleared(site) {
  const before = await listReviews(await site.load());
  const { review, pause } = await pilot(site.load());
  return { review, isNew: review.id > before.length, objection: pause };
}

async function reviewed(file) {
  const site = await shop(file);
  expect((await site.review()).outcome).toBe('proceed');
  site.log.length = 0;
  return site;
}

test('an unchanged project reuses its review, at the cost of one robots.txt', async () => {
  const site = await reviewed();
  expect(await cleared(site)).toMatchObject({ review: { id: 1 }, isNew: false, objection: null });
  expect(site.paths()).toEqual(['/robots.txt']);
});

test('a layer that is now blocked stops the job, and accepting does not clear it', async () => {
  const site = await reviewed();
  site.edit({ review: { ...CLEAR, terms: { status: 'blocked' } } });
  expect(await cleared(site)).toMatchObject({ review: { outcome: 'stop' }, isNew: true });
  expect(await site.review({ accept: true })).toMatchObject({ outcome: 'stop', accepted: false });
});

test('a "proceed" is not reused once a later review has met a login', async () => {
  const site = await reviewed();
  site.routes['/catalog/'] = { status: 401 };
  await site.review();
  expect((await cleared(site)).review.outcome).toBe('stop');
});

test.each([
  ['a file', undefined],
  ['no file', { status: 404 }],
])('after %s, a new Disallow in scope objects until it is accepted', async (_, file) => {
  const site = await reviewed(file);
  site.robots = robots('Disallow: /catalog/sale/');
  const objection = {
    condition: 'robots-changed',
    message: expect.stringContaining('"Disallow: /catalog/sale/" (line 2)'),
    url: site.url('/catalog/sale/'),
  };
  expect((await cleared(site)).objection).toMatchObject(objection);
  expect((await site.review()).outcome).toBe('ask');
  expect((await cleared(site)).objection).toMatchObject(objection);
  expect(site.pages()).toEqual([]);
  await site.review({ accept: true });
  expect(await cleared(site)).toMatchObject({ isNew: false, objection: null });
});

test('a change outside the scope raises nothing', async () => {
  const site = await reviewed();
  site.robots = robots('Disallow: /blog/', 'User-agent: OtherBot', 'Disallow: /');
  expect(await cleared(site)).toMatchObject({ review: { outcome: 'proceed' }, objection: null });
});

test('an unreachable robots.txt objects only while it lasts', async () => {
  const site = await reviewed();
  const file = site.robots;
  site.robots = { status: 500 };
  expect((await cleared(site)).objection.condition).toBe('site-unavailable');
  site.robots = file;
  expect(await cleared(site)).toMatchObject({ review: { outcome: 'proceed' }, objection: null });
});

test.each([
  ['a wider pattern', { scope: { paths: ['/cat*'] } }, 'needs-review'],
  ['another token', { agent: { token: 'OtherBot', contact: 'https://example.com/bot' } }, 'needs-review'],
  ['twice the rate', { rate: { interval: '4ms' } }, 'needs-review'],
  ['a one-off that now recurs', { schedule: { cron: '0 3 * * *', timezone: 'UTC' } }, 'needs-review'],
  ['narrower patterns', { scope: { paths: ['/catalog/$', '/catalog/*.html'] } }, undefined],
  ['a slightly faster rate', { rate: { interval: '5ms' } }, undefined],
])('%s', async (_, settings, condition) => {
  const site = await reviewed();
  site.edit(settings);
  expect((await cleared(site)).objection?.condition).toBe(condition);
});

test('small steps in volume add up, until the owner sets a new baseline', async () => {
  const site = await reviewed();
  const outcomeAt = async (maxPages, options) => {
    site.edit({ scope: { maxPages } });
    return (await site.review(options)).outcome;
  };
  expect(await outcomeAt(150)).toBe('proceed');
  expect(await outcomeAt(200)).toBe('ask');
  expect(await outcomeAt(200, { accept: true })).toBe('proceed');
  expect(await outcomeAt(399)).toBe('proceed');
});
