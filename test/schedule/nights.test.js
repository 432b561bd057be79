import { review, run } from 'mayfetch/scrape';
import { expect, test } from 'vitest';
import { html, serveShop, shopProject } from '../support/shop.js';
import { DAY, NIGHTLY, nightly, serveWebhook } from './nightly.js';

const CHALLENGE = html('<h1>Checking your browser</h1><p>Verify you are human.</p><div class="cf-turnstile"></div>');
const DOWN = { status: 502 };

async function scheduled({ accepted = false, more = () => ({}) } = {}) {
  const [shop, hook] = [await serveShop({ products: 12 }), await serveWebhook()];
  const settings = { schedule: NIGHTLY, key: 'name', webhook: { url: hook.url, accepted }, pause: { patience: '2m' } };
  const project = shopProject(shop, { ...settings, ...more(shop) });
  const scheduler = nightly(project.file);
  /** How each of so many nights ended. */
  async function nights(count = 1) {
    const endings = [];
    while (endings.length < count) endings.push(endingOf(await scheduler.night()));
    return endings;
  }
  return { shop, hook, project, scheduler, nights, told: () => hook.calls.map(({ event }) => event) };
}

const endingOf = (events) =>
  events.map(({ outcome, reason }) => outcome ?? (reason && `skipped, ${reason}`)).find(Boolean) ?? 'silent';

test.each([false, true])(
  'a clock that jumps 30 days and is corrected costs no night (restarted: %s)',
  async (isRestarted) => {
    const { scheduler, nights } = await scheduled();
    await nights();
    expect(endingOf(await scheduler.step(30 * DAY))).toBe('accepted');
    if (isRestarted) await scheduler.stop();
    if (isRestarted) scheduler.clock.step(-30 * DAY);
    const events = await (isRestarted ? scheduler.start() : scheduler.step(-30 * DAY));
    expect(events).toEqual([{ event: 'waiting', next: '2026-01-03T03:00:00.000Z', timezone: 'UTC' }]);
    expect(await nights(2)).toEqual(['accepted', 'accepted']);
  },
);

test('a wait that the site asked for outlasts a jump of the clock between runs, and no more than that', async () => {
  const { shop, scheduler, nights } = await scheduled({ more: () => ({ store: 'store.sqlite' }) });
  await nights();
  shop.turn = () => ({ status: 429, headers: { 'retry-after': '7200' } });
  await nights();
  Object.assign(shop, { turn() {} }).log.length = 0;
  expect(endingOf(await scheduler.step(30 * DAY))).toBe('paused');
  expect(shop.log).toEqual([]);
  await scheduler.step(-30 * DAY);
  expect(await nights()).toEqual(['accepted']);
});

test('a run that paused for an outage is tried each night, and the webhook hears of the outage once', async () => {
  const { shop, nights, told } = await scheduled();
  await nights();
  shop.turn = () => DOWN;
  expect(await nights(2)).toEqual(['paused', 'paused']);
  const { robots } = shop;
  shop.robots = DOWN;
  expect(await nights()).toEqual(['paused']);
  Object.assign(shop, { robots, turn() {} });
  expect(await nights()).toEqual(['accepted']);
  expect(told()).toEqual(['paused']);
  shop.turn = () => DOWN;
  await nights();
  expect(told()).toEqual(['paused', 'paused']);
});

test.each([
  ['a pilot that met an outage', { turn: ({ id }) => id && DOWN }, 'paused'],
  ['a review that found robots.txt unreachable', { robots: DOWN }, 'not-cleared'],
  [
    'a review that was told to wait',
    { turn: () => ({ status: 429, headers: { 'retry-after': '7200' } }) },
    'not-cleared',
  ],
])('%s is tried again at the next time', async (_, trouble, ending) => {
  const { shop, nights, told } = await scheduled();
  const { robots, turn } = shop;
  Object.assign(shop, trouble);
  expect(await nights(2)).toEqual([ending, ending]);
  Object.assign(shop, { robots, turn });
  expect(await nights()).toEqual(['accepted']);
  expect(told()).toEqual([ending]);
});

test.each([
  ['a challenge to a run', 1, { turn: ({ id }) => id === 5 && CHALLENGE }, 'paused', 'paused'],
  ['a newly disallowed path', 1, { robots: 'User-agent: *\nDisallow: /catalog/item/5' }, 'paused', 'paused'],
  ['a challenge to a pilot', 0, { turn: ({ id }) => id && CHALLENGE }, 'paused', 'paused'],
  ['a refusal of robots.txt to a run', 1, { robots: { status: 403 } }, 'paused', 'paused'],
  ['a refusal of robots.txt to a review', 0, { robots: { status: 403 } }, 'not-cleared', 'refused'],
])('%s waits for a person, who is told once', async (_, goodNights, objection, ending, reason) => {
  const { shop, project, scheduler, nights, told } = await scheduled();
  const { robots, turn } = shop;
  await nights(goodNights);
  Object.assign(shop, objection);
  expect(await nights()).toEqual([ending]);
  Object.assign(shop, { robots, turn }).log.length = 0;
  expect(await nights(2)).toEqual([`skipped, ${reason}`, `skipped, ${reason}`]);
  expect([shop.log, told()]).toEqual([[], [ending]]);
  await scheduler.clock.until(run(project.file));
  expect(await nights()).toEqual(['accepted']);
});

test('a call that fails is made again on the nights that are skipped, until one gets through', async () => {
  const { shop, hook, scheduler, nights } = await scheduled();
  await nights();
  shop.turn = () => CHALLENGE;
  hook.status = 500;
  await nights();
  expect(await scheduler.night()).toContainEqual({ event: 'error', message: 'The webhook answered 500.' });
  hook.status = 200;
  await nights(2);
  expect(hook.calls).toMatchObject([{ event: 'paused', pause: { condition: 'challenge' } }]);
});

test('an objection that comes back after a person has acted is news again', async () => {
  const { shop, hook, project, scheduler, nights } = await scheduled();
  await nights();
  shop.turn = () => CHALLENGE;
  await nights();
  shop.turn = () => DOWN;
  await scheduler.clock.until(run(project.file));
  shop.turn = () => CHALLENGE;
  await nights();
  expect(hook.calls.map(({ pause }) => pause.condition)).toEqual(['challenge', 'server-errors', 'challenge']);
});

test('the webhook names a host that is down, again when it objects, and again if it does after being released', async () => {
  const other = await serveShop({ products: 1 });
  const more = (shop) => ({
    key: 'image',
    scope: { origins: [shop.origin, other.origin] },
    start: [shop, other].map(({ url }) => ({ url: url('/catalog/'), page: 'listing' })),
    quality: { maxFailedPages: '20%' },
  });
  const { hook, project, scheduler, nights } = await scheduled({ more });
  await nights();
  other.turn = () => DOWN;
  await nights(2);
  other.turn = ({ id }) => id && CHALLENGE;
  await nights(2);
  await scheduler.clock.until(review(project.file, { accept: true }));
  expect(await nights(2)).toEqual(['accepted', 'accepted']);
  expect(hook.calls).toMatchObject(Array(3).fill({ event: 'host-held', heldHosts: [new URL(other.origin).host] }));
});

test('with accepted: true, each accepted run is told, with the counts of its changes', async () => {
  const { shop, hook, nights } = await scheduled({
    accepted: true,
    more: () => ({ quality: { maxFailedPages: '20%' } }),
  });
  await nights();
  shop.products = 14;
  const cheaper = html('<main class="product"><h1>Chair 1</h1><p class="price">€1</p></main>');
  shop.turn = ({ id }) => ({ 1: cheaper, 4: { status: 404 }, 9: DOWN })[id];
  await nights(2);
  expect(hook.calls.map(({ event, changes }) => [event, changes])).toEqual([
    ['accepted', null],
    ['accepted', { added: 2, changed: 1, removed: 1, unseen: 1 }],
    ['accepted', { added: 0, changed: 0, removed: 0, unseen: 1 }],
  ]);
});

/** The shop and a second host, after a good night. */
async function twoHosts() {
  const other = await serveShop({ products: 4 });
  const more = (shop) => ({
    key: 'image',
    scope: { origins: [shop.origin, other.origin] },
    start: [shop, other].map(({ url }) => ({ url: url('/catalog/'), page: 'listing' })),
    quality: { maxFailedPages: '60%' },
  });
  const job = await scheduled({ more });
  await job.nights();
  return { ...job, other };
}

test('an objection at the end of a redirect holds the host that made it, and no later redirect reaches that', async () => {
  const { shop, other, hook, nights } = await twoHosts();
  shop.turn = ({ id }) => id === 2 && { status: 302, headers: { location: other.url('/catalog/item/99') } };
  other.turn = ({ id }) => id === 99 && CHALLENGE;
  await nights();
  other.log.length = 0;
  expect(await nights()).toEqual(['accepted']);
  expect(other.log).toEqual([]);
  expect(hook.calls).toMatchObject([{ heldHosts: [new URL(other.origin).host] }]);
});

test.each([
  ['pages', { turn: () => DOWN }],
  ['robots.txt', { robots: DOWN }],
])("one host's old objection does not end the schedule at an outage of the other's %s", async (_, outage) => {
  const { shop, other, nights } = await twoHosts();
  const { turn, robots } = shop;
  other.turn = () => CHALLENGE;
  await nights();
  other.log.length = 0;
  Object.assign(shop, outage);
  expect(await nights()).toEqual(['paused']);
  Object.assign(shop, { turn, robots });
  expect(await nights()).toEqual(['accepted']);
  expect(other.log).toEqual([]);
});
