// Every fault on every kind of request. `npm test` takes a seeded part of them, and `npm run sweep` takes all.
import { describe, expect, test } from 'vitest';
import { simulatedClock } from '../support/clock.js';
import { seeded } from '../support/seeded.js';
import { FAULTS, spoil } from './faults.js';
import { openJob } from './nights.js';
import { itemNumbered, SHAPES } from './site.js';

const IS_LONG = import.meta.env.MODE === 'long';
const SEED = Number(process.env.SWEEP_SEED ?? 1);
const ONLY = new RegExp(process.env.SWEEP_ONLY ?? '');
const SHORT = { cases: 12, pairs: 1, mixedNights: 4, bulkNights: 2 };
const TIMEOUT_MS = IS_LONG ? 3_600_000 : 400_000;

/** Faults that would pass for the truth if they came twice, and those that may spend a page's second request before them. */
const BELIEVABLE = ['a 404', 'an empty list', "a neighbour's page", 'a 302 to a neighbour'];
const SLIPS = [
  'a 500',
  'a 400',
  'a cookie wall',
  'an empty body',
  'a body cut in half',
  'a 302 to the home page',
  'a 302 to an excluded page',
  ...BELIEVABLE,
];

/** The short form always has these, since each once broke the promise. */
const ALWAYS = {
  later: {
    hosts: ["a neighbour's page on first, all night"],
    pager: ["a neighbour's page on middle, once", "a neighbour's page on middle, all night"],
    matched: ["a neighbour's page on middle, all night", "a neighbour's page on last, all night"],
  },
  pairs: {
    sitemap: ['a body cut in half, then an empty list on sitemap, once'],
    range: ['a cookie wall, then a 404 on last, once', 'a 302 to the home page, then a 404 on last, once'],
    clamped: ["a cookie wall, then a neighbour's page on penultimate, once"],
  },
  first: {
    rows: ['a body cut inside its last price on first, all night'],
    sitemap: ['a 302 to a neighbour on index, all night', 'a 302 to a neighbour on sitemap, all night'],
    range: [
      'a bare notice on last, all night',
      'a 302 to a neighbour on second, all night',
      'a 400 on last, all night',
    ],
    cursor: ['a 302 to a neighbour on middle, once', 'a 302 to an excluded page on robots, once'],
    hosts: [
      'a 302 to a neighbour on first, once',
      'a body cut in half on last, all night',
      "a neighbour's page on detail, all night",
    ],
    clamped: ['a bare notice on last, all night'],
    matched: ['a body cut in half on last, all night', 'a 302 to a neighbour on first, all night'],
  },
};

function toRun(cases, count, always = []) {
  if (IS_LONG) return cases;
  const drawn = seeded(SEED).some(cases, Math.min(count, cases.length));
  return [...new Set([...drawn, ...cases.filter(({ name }) => always.includes(name))])];
}

const targetsOf = (shape) => Object.entries({ ...SHAPES[shape].targets, robots: ['/robots.txt', '/'] });

function casesOf(shape) {
  return targetsOf(shape).flatMap(([target, [path, neighbour]]) =>
    Object.keys(FAULTS).flatMap((fault) =>
      [true, false].map((isOnce) => ({
        fault,
        path,
        neighbour,
        isOnce,
        name: `${fault} on ${target}, ${isOnce ? 'once' : 'all night'}`,
      })),
    ),
  );
}

/** A page that answers 404 whenever it is asked has gone. So has a range's last, if it answers all night as those past the end do. */
function untellable({ fault, path, isOnce }, { stock }) {
  if (isOnce) return [];
  if (fault === 'a 404' && path.startsWith('/item/')) return [`s${path.slice(6)}`];
  const [, kind, number] = /^\/(range|feed|shelf)\D+(\d+)/.exec(path) ?? [];
  const first = kind === 'feed' ? Number(number) : number * 10 - 10;
  // Where the last page is repeated past the end, the one before it may seem to have lost its items instead.
  const pages = { range: { 'a 404': 1 }, feed: { 'an empty list': 1 }, shelf: { "a neighbour's page": 2 } }[kind]?.[
    fault
  ];
  return first + pages * 10 >= stock.length ? stock.slice(first, first + 10).map(({ sku }) => sku) : [];
}

/** What no client could do better with no earlier night to compare with. */
function isUnavoidable({ fault, path, isOnce }, what, isFirstNight) {
  // A well-formed list cannot be told from a true one that has grown since.
  if (path !== '/robots.txt')
    return (
      /neighbour's page|empty list|404/.test(fault) &&
      !path.startsWith('/item/') &&
      /was added$|maxRecordGrowth/.test(what)
    );
  // RFC 9309 has robots.txt followed wherever it redirects, and its rules are those that came. New ones then wait for a review.
  if (isOnce && !/404|400|empty|cut/.test(fault)) return isFirstNight && what.endsWith('/private/wait was requested');
  return isFirstNight ? what.endsWith('was requested') : what.includes('robots.txt has changed since review');
}

describe.each(Object.keys(SHAPES))('a site of the shape "%s"', (shape) => {
  const options = { timeout: TIMEOUT_MS, tags: SHAPES[shape].isVariant ? ['slow'] : [] };

  test(
    'never breaks the promise when one answer goes wrong, and nearly always ends whole if that happens once',
    options,
    async () => {
      const job = await openJob(shape, simulatedClock('2026-01-01T03:00Z'));
      const [host] = job.site.hosts;
      expect(await job.night()).toMatchObject({ isWhole: true, broken: [] });
      job.save();
      const wanted = casesOf(shape).filter(({ name }) => ONLY.test(name));
      const cases = toRun(wanted, SHORT.cases, ALWAYS.later[shape]);
      const [broken, notWhole] = [[], []];
      for (const each of cases) {
        job.restore();
        spoil(host, each);
        const bad = await job.night({ mayHaveGone: untellable(each, host) });
        job.site.reset();
        const next = await job.night();
        broken.push(...[...bad.broken, ...next.broken].slice(0, 2).map((what) => `${each.name}: ${what}`));
        if (!next.isWhole) broken.push(`${each.name}: the next night was ${next.outcome}. ${next.why}`);
        if (each.isOnce && !bad.isWhole) notWhole.push(`${each.name}: ${bad.outcome}. ${bad.why}`);
      }
      const once = cases.filter(({ isOnce }) => isOnce).length;
      if (IS_LONG)
        console.log(
          `${shape}: ${cases.length} nights, ${broken.length} broken, ${once - notWhole.length} of ${once} whole`,
          notWhole,
        );
      expect(broken, broken.join('\n')).toEqual([]);
      expect(notWhole.length, notWhole.join('\n')).toBeLessThanOrEqual(once * 0.05);
    },
  );

  test('believes no answer that comes only once, straight after another that was wrong', options, async () => {
    const job = await openJob(shape, simulatedClock('2026-01-01T03:00Z'));
    const [host] = job.site.hosts;
    await job.night();
    job.save();
    const pairs = casesOf(shape)
      .filter(({ fault, isOnce }) => isOnce && BELIEVABLE.includes(fault))
      .flatMap((second) => SLIPS.map((fault) => ({ second, fault, name: `${fault}, then ${second.name}` })))
      .filter(({ second, fault, name }) => fault !== second.fault && ONLY.test(name));
    const broken = [];
    for (const { second, fault, name } of toRun(pairs, SHORT.pairs, ALWAYS.pairs[shape])) {
      job.restore();
      spoil(host, second);
      spoil(host, { ...second, fault });
      broken.push(...(await job.night()).broken.slice(0, 1).map((what) => `${name}: ${what}`));
    }
    if (IS_LONG) console.log(`${shape}: ${pairs.length} pairs, ${broken.length} broken`);
    expect(broken, broken.join('\n')).toEqual([]);
  });

  test('gives no wrong record when that happens on the first night', options, async () => {
    const job = await openJob(shape, simulatedClock('2026-01-01T03:00Z'));
    const wanted = casesOf(shape).filter(({ name }) => ONLY.test(name));
    const broken = [];
    for (const each of toRun(wanted, SHORT.cases / 4, ALWAYS.first[shape])) {
      job.restore({ toStart: true });
      spoil(job.site.hosts[0], each);
      const bad = await job.night();
      job.site.reset();
      const next = await job.night();
      const found = [...bad.broken, ...next.broken];
      if (!next.isWhole) found.push(`the next night was ${next.outcome}. ${next.why}`);
      const avoidable = found.filter((what) => !isUnavoidable(each, what, bad.broken.includes(what)));
      broken.push(...avoidable.slice(0, 2).map((what) => `${each.name}: ${what}`));
    }
    if (IS_LONG) console.log(`${shape}: ${wanted.length} first nights, ${broken.length} broken`);
    expect(broken, broken.join('\n')).toEqual([]);
  });

  test('tells only true changes while faults mix and its stock moves', options, async () => {
    const random = seeded(SEED + 1);
    const job = await openJob(shape, simulatedClock('2026-01-01T03:00Z'));
    const { hosts } = job.site;
    const cases = casesOf(shape).filter(({ fault, isOnce }) => isOnce || fault !== 'a 404');
    await job.night();
    let sku = 5000;
    let troubles = [];
    // The same answer for robots.txt a day later is believed. A neighbour that has gone answers 404, or by cursor with a true part of the list.
    const hidesAllNight = (faults) => faults.length > 1 || faults.some(({ isOnce }) => !isOnce);
    const hasGone = (path) =>
      shape === 'keyset' ? !hosts[0].paths().includes(path) : hosts[0].answer(path).status === 404;
    const isTellable = ({ fault, path, neighbour, isOnce }) =>
      path === '/robots.txt'
        ? !hidesAllNight(troubles.filter((last) => last.path === path))
        : isOnce || !fault.includes('neighbour') || !hasGone(neighbour);
    // Only a hole in the page numbers gives a skip away. One by cursor or to the last page is believed if it comes again before a whole night.
    const skips = ({ fault, path, neighbour, isOnce }) =>
      !isOnce &&
      fault.includes('neighbour') &&
      (/^\/(api|stream)/.test(path) || (path.startsWith('/list') && !hosts[0].answer(neighbour).body.includes('Next')));
    const hiddenBy = ({ path }) => hosts[0].answer(path).body.match(/\bs\d+\b/g) ?? [];
    let skipped = [];
    for (let night = 1; night <= (IS_LONG ? 60 : SHORT.mixedNights); night++) {
      troubles = random.some(cases.filter(isTellable), random.int(0, 3));
      for (const each of troubles) spoil(hosts[0], each);
      const skippedAgain = troubles.filter((each) => skips(each) && skipped.includes(each.path));
      const { outcome, isWhole, broken, why } = await job.night({
        mayHaveGone: [...skippedAgain.flatMap(hiddenBy), ...troubles.flatMap((each) => untellable(each, hosts[0]))],
      });
      skipped = isWhole ? [] : [...skipped, ...troubles.filter(skips).map(({ path }) => path)];
      const story = `Night ${night}: ${troubles.map(({ name }) => name).join('; ')}. ${why}`;
      expect(broken, story).toEqual([]);
      for (const host of hosts) host.fault = () => undefined;
      // A paused run is resumed with the pages that it has, so the stock waits for it.
      if (outcome === 'paused') {
        const next = await job.night();
        expect(next, `${story} Then: ${next.why}`).toMatchObject({ outcome: 'accepted', broken: [] });
      }
      const host = random.pick(hosts);
      const stock = host.stock.map((item) => (random.chance(0.05) ? { ...item, price: item.price + 1 } : item));
      stock.splice(random.int(0, stock.length - 1), random.int(0, 2));
      stock.splice(
        random.int(0, stock.length),
        0,
        ...Array.from({ length: random.int(0, 2) }, () => itemNumbered(sku++)),
      );
      host.stock = stock;
    }
    const { isWhole, broken, why } = await job.night();
    expect({ isWhole, broken }, why).toEqual({ isWhole: true, broken: [] });
  });

  test(
    'tells of each item that comes or goes, nearly always that night, while stock moves in bulk',
    options,
    async () => {
      const random = seeded(SEED + 2);
      const job = await openJob(shape, simulatedClock('2026-01-01T03:00Z'));
      const [host] = job.site.hosts;
      const usual = host.stock.length;
      await job.night();
      let sku = 5000;
      let late = [];
      let lateNights = 0;
      for (let night = 1; night <= (IS_LONG ? 60 : SHORT.bulkNights); night++) {
        const stock = [...host.stock];
        const placeIn = (room) => random.pick([0, room, random.int(0, room)]);
        const [goes, comes] = [stock.length > usual * 0.7, stock.length < usual * 1.3].map((may) =>
          may ? random.int(0, usual / 4) : 0,
        );
        const gone = stock.splice(placeIn(stock.length - goes), goes);
        const fresh = Array.from({ length: comes }, () => itemNumbered(sku++));
        stock.splice(placeIn(stock.length), 0, ...fresh);
        host.stock = stock;
        const { outcome, records, broken, changes, why } = await job.night();
        const story = `Night ${night}: ${gone.length} went and ${fresh.length} came. ${why}`;
        expect([outcome, records?.length, broken], story).toEqual(['accepted', job.site.stock().length, []]);
        const isUntold = (news) => !changes.some(({ change, key }) => news === `${change} ${key}`);
        expect(fresh.map(({ sku }) => `added ${sku}`).filter(isUntold), story).toEqual([]);
        const waiting = gone.map(({ sku }) => `removed ${sku}`).filter(isUntold);
        // Only the loss of most of a page may look like a fault, and the removals of its list then wait with it.
        late = [...late.filter(isUntold), ...waiting];
        if (waiting.length === 0 || gone.length < 5) expect(late, story).toEqual([]);
        lateNights += Number(late.length > 0);
      }
      if (IS_LONG) console.log(`${shape}: 60 nights of bulk moves, ${lateNights} with a removal still to be told`);
      expect(lateNights).toBeLessThanOrEqual(IS_LONG ? 30 : 1);
    },
  );

  test('accepts real change, tells it truly, and asks for little more than its pages', options, async () => {
    const job = await openJob(shape, simulatedClock('2026-01-01T03:00Z'));
    const { hosts } = job.site;
    const [host] = hosts;
    const pagesOf = ({ paths }) => paths.filter((path) => !/robots|\.xml/.test(path));
    const first = pagesOf(await job.night());
    expect(first.length - new Set(first).size).toBeLessThanOrEqual(2);
    const quiet = await job.night();
    expect([quiet.changes, pagesOf(quiet).length - new Set(pagesOf(quiet)).size]).toEqual([[], 0]);

    const told = async (stock) => {
      host.stock = stock;
      const { isWhole, broken, changes, why } = await job.night();
      expect({ isWhole, broken }, why).toEqual({ isWhole: true, broken: [] });
      return changes.map(({ change, key }) => `${change} ${key}`).sort();
    };
    const each = (change, items) => items.map(({ sku }) => `${change} ${sku}`).sort();
    for (const goes of [
      (_, at) => at === 7,
      (_, at, { length }) => at >= length * 0.75,
      // By cursor, a page that has lost most of its items cannot be told that night from one that shows the next.
      (_, at) => at < (shape === 'keyset' ? 5 : 10 / hosts.length),
    ]) {
      const { stock } = host;
      expect(await told(stock.filter((...args) => !goes(...args)))).toEqual(each('removed', stock.filter(goes)));
    }
    const fresh = Array.from({ length: 12 }, (_, at) => itemNumbered(7000 + at));
    expect(await told([...fresh.slice(0, 2), ...host.stock, ...fresh.slice(2)])).toEqual(each('added', fresh));
    expect(await told(host.stock.map((item) => ({ ...item, price: Math.round(item.price * 50) / 100 })))).toEqual(
      each('changed', host.stock),
    );
  });
});
