import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { brotliCompressSync, createGzip, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { jsonLines, runCli, startCli } from '../support/cli.js';
import { redirect, serve } from '../support/server.js';

const RULES = 'User-agent: *\nDisallow: /private\n';
const CHECK = ['check', '--json', '--agent', 'ExampleBot'];
const encoded = (coding, body) => ({ headers: { 'content-encoding': coding }, body });

/** Asks about /private on a site whose robots.txt is `route`, and holds the command to that one request. */
async function ask(route, flags = [], options = {}) {
  const site = await serve({ '/robots.txt': route });
  const { code, stdout } = await runCli([...CHECK, site.url('/private'), site.url('/private/2'), ...flags], options);
  expect(site.paths()).toEqual(['/robots.txt']);
  return { ...jsonLines(stdout)[0], exit: code, request: site.log[0] };
}

test.each([
  ['500', { status: 500, body: 'User-agent: *\nAllow: /' }, /500/],
  ['part of a file', { status: 206, body: 'User-agent: *\n' }, /206/],
  ['a reset', (request) => void request.socket.resetAndDestroy(), /closed/],
  ['a short body', { headers: { 'content-length': 99, connection: 'close' }, body: 'User-agent: *\n' }, /closed/],
  ['a short gzip stream', encoded('gzip', gzipSync(RULES).subarray(0, 25)), /cut short/],
  ['an unknown coding', encoded('zstd', 'x'), /zstd/],
  ['no Location', { status: 302 }, /no Location/],
  ['a Location that is not http', redirect('data:,'), /no http/],
])('%s is unreachable', async (_, route, reason) => {
  const answer = await ask(route);
  expect(answer).toMatchObject({ exit: 3, allowed: false, code: 'ROBOTS_UNREACHABLE' });
  expect(answer.reason).toMatch(reason);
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

test.each([
  ['a stall', () => {}],
  [
    'a drip',
    (_, response) => {
      const timer = setInterval(() => response.write('#'), 20);
      response.on('close', () => clearInterval(timer));
    },
  ],
])('%s ends at the deadline', async (_, route) => {
  expect(await ask(route, ['--timeout', '1.5'])).toMatchObject({ exit: 3, reason: expect.stringMatching(/timed out/) });
});

test('an origin that fails while a slow one is awaited is still asked once', async () => {
  const [slow, failing] = [await serve(() => sleep(5500, RULES)), await serve(() => ({ status: 500 }))];
  const { stdout } = await runCli([...CHECK, '--timeout', '30', slow.url('/'), failing.url('/')]);
  expect(jsonLines(stdout).map(({ allowed }) => allowed)).toEqual([true, false]);
  expect(failing.paths()).toEqual(['/robots.txt']);
});

test.each([404, 410])('%i applies no rules, and is not permission', async (status) => {
  const answer = await ask({ status, body: RULES });
  expect(answer).toMatchObject({ exit: 0, allowed: true, status, notes: [expect.stringMatching(/not permission/)] });
});

test.each([401, 403])('%i needs a review', async (status) => {
  expect(await ask({ status })).toMatchObject({ exit: 3, allowed: false, code: 'ACCESS_REVIEW', status });
});

test.each([
  ['120', 120],
  ['Sun, 06 Nov 1994 09:00:00 GMT', 3600],
  ['Sunday, 06-Nov-94 09:00:00 GMT', 3600],
  ['Sun Nov  6 09:00:00 1994', 3600],
  ['soon', 5],
])('429 with Retry-After %s waits %i s by the server’s clock', async (value, seconds) => {
  const headers = { 'retry-after': value, date: 'Sun, 06 Nov 1994 08:00:00 GMT' };
  const answer = await ask({ status: 429, headers }, [], { env: { TZ: 'Asia/Tokyo' } });
  expect(answer).toMatchObject({ exit: 3, code: 'ROBOTS_UNREACHABLE' });
  const countedFrom = Date.parse(answer.retryAt) - seconds * 1000;
  expect(countedFrom).toBeGreaterThanOrEqual(answer.request.at);
  expect(countedFrom).toBeLessThanOrEqual(Date.now());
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

test.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
])('%s is decoded', async (coding, compress) => {
  expect(await ask(encoded(coding, compress(RULES)))).toMatchObject({ exit: 1, line: 2 });
});

test.each(['identity', 'gzip'])('an endless %s body stops at the limit', async (coding) => {
  const answer = await ask((_, response) => {
    response.setHeader('content-encoding', coding);
    const out = coding === 'gzip' ? createGzip({ flush: 2 }) : response;
    if (out !== response) out.pipe(response);
    const more = () => out.write('# padding\n'.repeat(10_000), () => response.destroyed || setImmediate(more));
    out.write(RULES, more);
  });
  expect(answer).toMatchObject({ exit: 1, notes: [expect.stringMatching(/Truncated/)] });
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
