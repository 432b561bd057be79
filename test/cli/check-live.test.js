import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { brotliCompressSync, createGzip, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { jsonLines, runCli, startCli } from '../support/cli.js';
import { redirect, serve } from '../support/server.js';

const RULES = 'User-agent: *\nDisallow: /private\n';
const CHECK = ['check', '--json', '--agent', 'ExampleBot'];
const encoded = (coding, body) => ({ headers: { 'content-encoding': coding }, body });

/** Asks one command about /private on a site for each robots.txt in `routes`, and holds it to one request to each. */
async function askEach(routes, flags = [], options = {}) {
  const sites = await Promise.all(routes.map((route) => serve({ '/robots.txt': route })));
  const urls = sites.flatMap((site) => [site.url('/private'), site.url('/private/2')]);
  const { code, stdout } = await runCli([...CHECK, ...urls, ...flags], options);
  expect(sites.map((site) => site.paths())).toEqual(routes.map(() => ['/robots.txt']));
  return sites.map((site, index) => ({ ...jsonLines(stdout)[2 * index], exit: code, request: site.log[0] }));
}

const ask = async (route, flags) => (await askEach([route], flags))[0];

test('an error, a broken answer or a redirect to nowhere is unreachable', async () => {
  const cases = [
    [{ status: 500, body: 'User-agent: *\nAllow: /' }, /500/],
    [{ status: 206, body: 'User-agent: *\n' }, /206/],
    [(request) => void request.socket.resetAndDestroy(), /closed/],
    [{ headers: { 'content-length': 99, connection: 'close' }, body: 'User-agent: *\n' }, /closed/],
    [encoded('gzip', gzipSync(RULES).subarray(0, 25)), /cut short/],
    [encoded('zstd', 'x'), /zstd/],
    [{ status: 302 }, /no Location/],
    [redirect('data:,'), /no http/],
  ];
  const unreachable = { exit: 3, allowed: false, code: 'ROBOTS_UNREACHABLE' };
  expect(await askEach(cases.map(([route]) => route))).toMatchObject(
    cases.map(([, reason]) => ({ ...unreachable, reason: expect.stringMatching(reason) })),
  );
});

test('a failed origin is left alone for its back-off, then asked again', async () => {
  const site = await serve(() => (site.log.length === 1 ? { status: 503 } : RULES));
  const { child, done } = startCli(CHECK);
  child.stdin.write(`${site.url('/a')}\n${site.url('/b')}\n`);
  const [first] = jsonLines((await once(child.stdout, 'data'))[0]);
  await sleep(Date.parse(first.retryAt) - Date.now() + 50);
  child.stdin.end(site.url('/c'));
  expect(jsonLines((await done).stdout).map(({ allowed }) => allowed)).toEqual([false, false, true]);
  expect(site.paths()).toEqual(['/robots.txt', '/robots.txt']);
  expect(site.log[1].at - site.log[0].at).toBeGreaterThanOrEqual(5000);
});

test('a stall or a drip ends at the deadline', async () => {
  const stall = () => {};
  const drip = (_, response) => {
    const timer = setInterval(() => response.write('#'), 20);
    response.on('close', () => clearInterval(timer));
  };
  const timedOut = { exit: 3, code: 'ROBOTS_UNREACHABLE', reason: expect.stringMatching(/timed out/) };
  expect(await askEach([stall, drip], ['--timeout', '1.5'])).toMatchObject([timedOut, timedOut]);
});

test('an origin that fails while a slow one is awaited is still asked once', async () => {
  const [slow, failing] = [await serve(() => sleep(5500, RULES)), await serve(() => ({ status: 500 }))];
  const { stdout } = await runCli([...CHECK, '--timeout', '30', slow.url('/'), failing.url('/')]);
  expect(jsonLines(stdout).map(({ allowed }) => allowed)).toEqual([true, false]);
  expect(failing.paths()).toEqual(['/robots.txt']);
});

test('404 and 410 apply no rules, and are not permission', async () => {
  const statuses = [404, 410];
  expect(await askEach(statuses.map((status) => ({ status, body: RULES })))).toMatchObject(
    statuses.map((status) => ({ exit: 0, allowed: true, status, notes: [expect.stringMatching(/not permission/)] })),
  );
});

test('401 and 403 need a review', async () => {
  const statuses = [401, 403];
  expect(await askEach(statuses.map((status) => ({ status })))).toMatchObject(
    statuses.map((status) => ({ exit: 3, allowed: false, code: 'ACCESS_REVIEW', status })),
  );
});

test('a 429 waits for its Retry-After, in any form, by the server’s clock', async () => {
  const waits = [
    ['120', 120],
    ['Sun, 06 Nov 1994 09:00:00 GMT', 3600],
    ['Sunday, 06-Nov-94 09:00:00 GMT', 3600],
    ['Sun Nov  6 09:00:00 1994', 3600],
    ['soon', 5],
  ];
  const date = 'Sun, 06 Nov 1994 08:00:00 GMT';
  const routes = waits.map(([value]) => ({ status: 429, headers: { 'retry-after': value, date } }));
  const answers = await askEach(routes, [], { env: { TZ: 'Asia/Tokyo' } });
  for (const [index, [value, seconds]] of waits.entries()) {
    const answer = answers[index];
    expect(answer, value).toMatchObject({ exit: 3, code: 'ROBOTS_UNREACHABLE' });
    const countedFrom = Date.parse(answer.retryAt) - seconds * 1000;
    expect(countedFrom, value).toBeGreaterThanOrEqual(answer.request.at);
    expect(countedFrom, value).toBeLessThanOrEqual(Date.now());
  }
});

test('five redirects to another origin give the first its rules, under one identity', async () => {
  const other = await serve(({ url }) => (url === '/5' ? RULES : redirect(`/${Number(url.slice(1)) + 1}`)));
  const answer = await ask(redirect(other.url('/1'), 301), ['--contact', 'bot@example.com']);
  expect(answer).toMatchObject({ exit: 1, line: 2 });
  expect(other.paths()).toEqual(['/1', '/2', '/3', '/4', '/5']);
  for (const { headers } of [answer.request, ...other.log]) {
    expect(headers['user-agent']).toMatch(/^ExampleBot mayfetch\/\S+ \(\+bot@example\.com\)$/);
  }
});

test('a redirect loop stops after ten hops', async () => {
  const site = await serve(() => redirect('/robots.txt'));
  const { code, stdout } = await runCli([...CHECK, site.url('/')]);
  expect([code, site.log.length]).toEqual([3, 11]);
  expect(stdout).toMatch(/more than 10 times/);
});

test('each origin has its own rules, fetched once, and answers keep their order', async () => {
  const sites = await Promise.all(Array.from({ length: 20 }, (_, index) => serve(index % 2 ? RULES : '')));
  const urls = [...sites, ...sites].map((site) => site.url('/private'));
  const { stdout } = await runCli(CHECK, { input: urls.join('\n') });
  expect(jsonLines(stdout)).toMatchObject(urls.map((url, index) => ({ url, allowed: index % 2 === 0 })));
  for (const site of sites) expect(site.paths()).toEqual(['/robots.txt']);
});

test('gzip, deflate and brotli are decoded', async () => {
  const codings = Object.entries({ gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync });
  const routes = codings.map(([coding, compress]) => encoded(coding, compress(RULES)));
  expect(await askEach(routes)).toMatchObject(routes.map(() => ({ exit: 1, allowed: false, line: 2 })));
});

test('an endless body stops at the limit, plain or compressed', async () => {
  const endless = (coding) => (_, response) => {
    response.setHeader('content-encoding', coding);
    const out = coding === 'gzip' ? createGzip({ flush: 2 }) : response;
    if (out !== response) out.pipe(response);
    const more = () => out.write('# padding\n'.repeat(10_000), () => response.destroyed || setImmediate(more));
    out.write(RULES, more);
  };
  const truncated = { exit: 1, allowed: false, notes: [expect.stringMatching(/Truncated/)] };
  expect(await askEach(['identity', 'gzip'].map(endless))).toMatchObject([truncated, truncated]);
});

test('rules in an HTML page are kept, and the page is flagged', async () => {
  const answer = await ask(`<!DOCTYPE html>\n<html><body>\n${RULES}</body></html>`);
  expect(answer).toMatchObject({ exit: 1, notes: [expect.stringMatching(/HTML/)] });
});

test.each(['Googlebot', 'googlebot-image'])('a question about %s is asked as mayfetch', async (agent) => {
  const answer = await ask(`User-agent: ${agent}\nAllow: /\n${RULES}`, ['--agent', agent]);
  expect(answer).toMatchObject({ exit: 0, groupKind: 'named' });
  expect(answer.request.headers['user-agent']).toMatch(/^mayfetch\/\S+$/);
});

test('a login in a URL is neither sent nor shown', async () => {
  const site = await serve(RULES);
  const input = `${site.url('/a').replace('//', '//ann:hunter2@')}\nftp://ann:hunter2@127.0.0.1/`;
  expect(JSON.stringify([await runCli(CHECK, { input }), site.log])).not.toMatch(/hunter2|authorization/);
  expect(site.paths()).toEqual(['/robots.txt']);
});

test('exit 2 outranks 3, which outranks 1', async () => {
  const [open, refusing] = [await serve(RULES), await serve(() => ({ status: 403 }))];
  const args = ['check', '--agent', 'ExampleBot', refusing.url('/'), open.url('/private')];
  expect(await runCli(args)).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/^refused.*\n.*Unlike a missing/),
  });
  expect(await runCli([...args, '/path'])).toMatchObject({ code: 2, stderr: expect.stringMatching(/--robots/) });
});
