import { join } from 'node:path';
import fc from 'fast-check';
import { parseRobots } from 'mayfetch';
import { describe, expect, test } from 'vitest';
import { isLooser, stricterOf } from '../../dist/gate/strictness.js';
import { startProxy } from '../proxy/support.js';
import { jsonLines, runCli } from '../support/cli.js';
import { fakeClock } from '../support/clock.js';
import { tempFolder } from '../support/files.js';
import { failure, testGate } from '../support/gate.js';
import { holds } from '../support/property.js';
import { serve } from '../support/server.js';
import { FAULTS, inTurn, KNOWN, SWEEP } from './bad-robots.js';

const HOUR = 3_600_000;
const OPEN = 'User-agent: *\nAllow: /\n';
const sqlite = () => join(tempFolder(), 'store.db');

/** A site whose `robots` may be changed. `asked()` counts the requests for it since the last call. */
async function serveRobots(robots) {
  const site = { robots };
  const server = await serve(({ url }) =>
    url !== '/robots.txt' ? '<html><h1>Home</h1>' : typeof site.robots === 'function' ? site.robots() : site.robots,
  );
  let counted = 0;
  function asked() {
    const before = counted;
    counted = server.paths().filter((path) => path === '/robots.txt').length;
    return counted - before;
  }
  return Object.assign(site, server, { asked });
}

/** A gate that has read `first`, on the next day. */
async function dayAfter(first, options) {
  const { pass } = fakeClock();
  const [site, gate] = [await serveRobots(first), await testGate(options)];
  await gate.robots(site.origin);
  site.asked();
  pass(24 * HOUR);
  const allows = async (path) => (await gate.check(site.url(path))).allowed;
  return { site, gate, pass, allows };
}

test.each(SWEEP)('the known rules outlast %s', async (name, faulty) => {
  const { site, gate, pass } = await dayAfter(KNOWN);
  site.robots = faulty();
  for (let hour = 0; hour < 3; hour++, pass(4 * HOUR)) {
    expect(await failure(gate.fetch(site.url('/private')))).toMatchObject({ code: 'DISALLOWED' });
    expect((await gate.fetch(site.url('/a'))).status).toBe(200);
    const { rules, robots } = await gate.robots(site.origin);
    expect([rules.preferences.intervalMs, robots.sitemaps.length]).toEqual([20, 1]);
  }
  expect(site.paths()).not.toContain('/private');
  // One each time, one more for the fault, and another where the fault was stricter than the mended file.
  expect(site.asked()).toBe(name === 'a cut in a path, once' ? 5 : 4);
});

test('they outlast every fault through the proxy', async () => {
  const store = sqlite();
  const [proxy, gate] = [await startProxy(['--store', store]), await testGate({ store })];
  // The proxy keeps its own time, so the files are read two hours in its past, and have expired by now.
  const { step } = fakeClock();
  step(-2 * HOUR);
  const sites = await Promise.all(SWEEP.map(() => serveRobots(KNOWN)));
  for (const site of sites) await gate.robots(site.origin);
  await gate.close();
  for (const [index, [name, faulty]] of SWEEP.entries()) {
    const site = Object.assign(sites[index], { robots: faulty() });
    expect(await proxy.ask(site.url('/private')), name).toMatchObject({ code: 'DISALLOWED' });
    expect((await proxy.ask(site.url('/a'))).status, name).toBe(200);
    expect(site.asked(), name).toBeGreaterThan(2);
    expect(site.paths(), name).not.toContain('/private');
  }
});

test('a slip on the next day does not confirm the fault of the day before', async () => {
  const { site, allows, pass } = await dayAfter(KNOWN);
  site.robots = { status: 404 };
  expect([await allows('/private'), site.asked()]).toEqual([false, 2]);
  pass(25 * HOUR);
  site.robots = inTurn({ status: 404 }, KNOWN);
  expect([await allows('/private'), site.asked()]).toEqual([false, 2]);
});

test('a fault does not hide a Disallow that came the same night', async () => {
  const { site, allows } = await dayAfter(KNOWN);
  site.robots = inTurn({ status: 404 }, KNOWN.replace('Crawl', 'Disallow: /new\nCrawl'));
  expect(await allows('/new')).toBe(false);
});

test('a file in another script that is cut inside a character is seen to be cut', async () => {
  const file = Buffer.from('User-agent: *\nDisallow: /корзина\nDisallow: /поиск\nDisallow: /private\n');
  const { site, allows } = await dayAfter({ body: file });
  site.robots = { body: file.subarray(0, file.indexOf('иск') + 1) };
  expect(await allows('/private')).toBe(false);
});

test('a cut that closes the site is mended by the next answer', async () => {
  const { site, allows } = await dayAfter(KNOWN);
  site.robots = inTurn(KNOWN.slice(0, KNOWN.indexOf('cart')), KNOWN);
  expect([await allows('/a'), await allows('/private'), site.asked()]).toEqual([true, false, 3]);
});

describe('a well-formed file', () => {
  const group = (lines) => `User-agent: *\n${lines}\nDisallow: /cart\n`;
  const LOOSENINGS = [
    ['Disallow: /a', 'Disallow: /a/b'],
    ['Disallow: /a', 'Disallow: /a\nAllow: /a/b'],
    ['Crawl-delay: 2', 'Crawl-delay: 1'],
    ['Request-rate: 1/5', '# none'],
    ['Visit-time: 2300-0100', 'Visit-time: 2300-0200'],
    ['Content-Signal: ai-train=no', 'Content-Signal: search=yes'],
    ['Content-Usage: train-ai=n', 'Content-Usage: train-ai=n\nContent-Usage: /blog train-ai=y'],
  ];

  test.each(LOOSENINGS)('from %j to %j takes a second request, and back again none', async (strict, loose) => {
    const { site, gate } = await dayAfter(group(strict));
    for (const [robots, inForce, requests] of [
      [inTurn(group(loose), group(strict)), strict, 2],
      [group(loose), loose, 2],
      [group(strict), strict, 1],
    ]) {
      site.robots = robots;
      const { bytes, notes } = await gate.robots(site.origin, { revalidate: true });
      expect([String(Buffer.from(bytes)), notes, site.asked()]).toEqual([group(inForce), [], requests]);
    }
  });

  test("that changes only another agent's rules takes no second request", async () => {
    const { site, allows } = await dayAfter(`User-agent: Other\nDisallow: /\n${KNOWN}`);
    site.robots = KNOWN;
    expect([await allows('/a'), site.asked()]).toEqual([true, 1]);
  });

  test('that is stricter and looser gives the stricter of both until it is confirmed', async () => {
    const { site, gate, allows, pass } = await dayAfter(KNOWN);
    const mixed = 'User-agent: *\nDisallow: /new\n';
    site.robots = inTurn(mixed, { status: 404 }, { status: 404 }, mixed);
    expect([await allows('/new'), await allows('/private'), await allows('/a')]).toEqual([false, false, true]);
    expect((await gate.robots(site.origin)).rules.preferences.intervalMs).toBe(20);
    pass(HOUR);
    expect([await allows('/new'), await allows('/private')]).toEqual([false, true]);
  });

  test('that never comes twice alike is asked for three times, and opens nothing', async () => {
    const { site, allows } = await dayAfter(KNOWN);
    site.robots = () => `User-agent: *\nDisallow: /${Math.random()}\n`;
    expect([await allows('/private'), await allows('/private'), site.asked()]).toEqual([false, false, 3]);
  });
});

test.each(['a 404', 'a maintenance page', "a cut at a line's end"])('%s is believed after a day', async (name) => {
  const { site, gate, pass, allows } = await dayAfter(KNOWN);
  site.robots = FAULTS[name];
  const { message } = await failure(gate.fetch(site.url('/private')));
  expect(message).toContain(`mayfetch hosts review ${site.origin}`);
  pass(23 * HOUR);
  expect(await allows('/private')).toBe(false);
  pass(HOUR);
  expect(await allows('/private')).toBe(true);
});

test('another answer starts the day anew, and the rules are known after a month', async () => {
  const { site, pass, allows } = await dayAfter(KNOWN);
  pass(31 * 24 * HOUR);
  for (const robots of [{ status: 404 }, KNOWN, { status: 404 }, '', { status: 503 }, { status: 404 }]) {
    site.robots = robots;
    expect(await allows('/private')).toBe(false);
    pass(25 * HOUR);
  }
});

describe('the commands', () => {
  async function onSharedStore(robots) {
    const store = sqlite();
    const { site, allows, pass } = await dayAfter(KNOWN, { store });
    site.robots = robots;
    const cli = (...args) => runCli([...args, '--store', store]);
    async function review() {
      const { stdout } = await cli('hosts', 'review', site.origin, '--note', 'The owner told us.');
      pass(2000);
      return stdout;
    }
    return { site, allows, cli, review, pass };
  }

  test('check answers for what is served, hosts shows the doubt, and a review ends it', async () => {
    const { site, allows, cli, review } = await onSharedStore({ status: 404 });
    const checked = await cli('check', site.url('/private'), '--agent', 'ExampleBot');
    expect([checked.code, site.asked()]).toEqual([0, 1]);
    expect(checked.stdout.replace(/\s+/g, ' ')).toContain('still keeps to the rules that it knew');
    expect(await allows('/private')).toBe(false);

    expect((await cli('hosts')).stdout.replace(/\s+/g, ' ')).toContain('robots.txt now answers 404');
    const [{ robots }] = jsonLines((await cli('hosts', '--json')).stdout);
    expect(robots).toMatchObject([{ state: 'missing', unconfirmed: { inForce: robots[0].versions[0].sha256 } }]);
    expect(await review()).toContain('Confirmed');
    expect(await allows('/private')).toBe(true);
  });

  test('confirming a file is no access review', async () => {
    const { site, allows, review, pass } = await onSharedStore('');
    await allows('/a');
    await review();
    site.robots = { status: 403 };
    pass(HOUR);
    expect(await allows('/a')).toBe(false);
  });

  test('a 403 is not asked again, and neither days nor its access review erase the rules', async () => {
    const { site, allows, review, pass } = await onSharedStore({ status: 403 });
    expect([await allows('/a'), site.asked()]).toEqual([false, 1]);
    await review();
    pass(48 * HOUR);
    expect([await allows('/a'), await allows('/private')]).toEqual([true, false]);
    await review();
    expect(await allows('/private')).toBe(true);
  });
});

describe('at first sight', () => {
  // These cannot be told from an ordinary answer.
  const isPlausible = (name) => /40|41|line's end|another comment|before the|validator/.test(name);

  test.each(Object.keys(FAULTS).filter((name) => !isPlausible(name)))('%s opens nothing', async (name) => {
    const [site, gate] = [await serveRobots(inTurn(FAULTS[name], KNOWN)), await testGate()];
    expect(await failure(gate.fetch(site.url('/private')))).toMatchObject({ code: 'DISALLOWED' });
    expect((await gate.fetch(site.url('/cart'))).status).toBe(200);
  });

  test('a maintenance page and then an outage open nothing', async () => {
    const site = await serveRobots(inTurn(FAULTS['a maintenance page'], { status: 503 }));
    const gate = await testGate({ useStaleRobots: true });
    expect((await gate.check(site.url('/private'))).code).toBe('ROBOTS_UNREACHABLE');
  });

  test.each([
    [OPEN, 1],
    ['Sitemap: /map.xml\n', 1],
    [{ status: 404 }, 1],
    [{ headers: { etag: '"1"' }, body: '' }, 1],
    [{ headers: { etag: '"1"' }, body: OPEN.trim() }, 1],
    [FAULTS['a maintenance page'], 2],
  ])('%j opens the site after %i requests, and takes one the next day', async (robots, requests) => {
    const { site, allows } = await dayAfter(robots);
    expect([site.log.length, await allows('/private'), site.asked()]).toEqual([requests, true, 1]);
  });
});

test('the stricter of two files allows only what both do, and all of that where no rule has a star', () => {
  const path = (parts) => fc.array(fc.constantFrom(...parts), { maxLength: 3 }).map((each) => `/${each.join('')}`);
  const file = (parts) =>
    fc
      .array(
        fc.oneof(
          {
            weight: 5,
            arbitrary: fc.tuple(fc.constantFrom('Allow', 'Disallow'), path(parts)).map((pair) => pair.join(': ')),
          },
          fc.constantFrom('Crawl-delay: 1.5', 'Request-rate: 1/10m', 'Visit-time: 2200-0600', 'Visit-time: 0100-2400'),
          fc.constantFrom('Content-Signal: ai-train=no', 'Content-Signal: /a ai-train=yes', 'Content-Usage: search=n'),
        ),
        { maxLength: 6 },
      )
      .map((lines) => parseRobots(['User-agent: *', ...lines].join('\n')));
  const urls = fc.array(path(['a', 'b', '/', 'é']), { minLength: 20 });
  for (const parts of [
    ['a', 'b', '/', 'é'],
    ['a', 'b', '*', '$'],
  ]) {
    holds(
      fc.property(file(parts), file(parts), urls, (known, latest, targets) => {
        const merged = parseRobots(stricterOf(known, latest, 'Bot'));
        expect([isLooser(known, merged, 'Bot'), isLooser(latest, merged, 'Bot')]).toEqual([false, false]);
        for (const target of targets) {
          const [one, other, both] = [known, latest, merged].map((each) => each.forAgent('Bot').isAllowed(target));
          if (both || !parts.includes('*')) expect(both, target).toBe(one && other);
        }
      }),
    );
  }
});
