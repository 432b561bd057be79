import { openGate } from 'mayfetch/gate';
import { sitemapUrls } from 'mayfetch/sitemap';
import { expect, onTestFinished, test, vi } from 'vitest';
import { failure, IDENTITY, testGate } from '../support/gate.js';
import { pagesIn } from '../support/rates.js';
import { redirect, serve } from '../support/server.js';

const html = (body, status = 200) => ({ status, headers: { 'content-type': 'text/html' }, body });
const CHALLENGE = '<!doctype html><title>Just a moment...</title><script>window._cf_chl_opt={cvId:"3"}</script>';
const RULES = 'User-agent: *\nDisallow: /private\n';

test.each([
  ['a 429 that a header marks', { status: 429, headers: { 'x-vercel-mitigated': 'challenge' }, body: 'Wait' }],
  ['a 503 that a header marks', { status: 503, headers: { 'cf-mitigated': 'challenge' }, body: 'Wait' }],
  ['a 503 with its markup', html(CHALLENGE, 503)],
  ['a marked 503 of 2 MiB', { status: 503, headers: { 'cf-mitigated': 'challenge' }, body: 'x'.repeat(2 ** 21) }],
  ['a 999', { status: 999, body: 'Request denied' }],
])('a block is returned whole and never resent: %s', async (_, answer) => {
  const [server, gate] = [await serve({ '/a': answer }), await testGate()];
  const response = await gate.fetch(server.url('/a'));
  expect([response.status, response.ok, response.clone().status]).toEqual([answer.status, false, answer.status]);
  expect((await response.text()) === answer.body).toBe(true);
  expect(pagesIn(server.log)).toHaveLength(1);
});

test('an ordinary error page is still resent', async () => {
  const server = await serve({ '/a': html('<title>502 Bad Gateway</title><h1>502 Bad Gateway</h1><hr>nginx', 502) });
  expect((await (await testGate()).fetch(server.url('/a'))).status).toBe(502);
  expect(pagesIn(server.log)).toHaveLength(3);
});

test.each([
  ['an empty 202', { status: 202, headers: { 'x-amzn-waf-action': 'challenge' } }],
  ['an empty 405', { status: 405, headers: { 'x-amzn-waf-action': 'captcha' } }],
  ['a 202 with sg-captcha', { status: 202, headers: { 'sg-captcha': 'challenge' }, body: '<html></html>' }],
  ['a 429', { status: 429, headers: { 'x-vercel-mitigated': 'challenge' } }],
  ['markup with 200', html(CHALLENGE)],
  ['markup with 404', html(CHALLENGE, 404)],
  ['markup with 503', html(CHALLENGE, 503)],
  ['a 999', { status: 999 }],
])('a challenged robots.txt holds the site for review: %s', async (_, answer) => {
  const [server, gate] = [await serve({ '/robots.txt': answer, '/a': 'page' }), await testGate()];
  expect(await failure(gate.fetch(server.url('/a')))).toMatchObject({ code: 'ACCESS_REVIEW', status: answer.status });
  expect(server.paths()).toEqual(['/robots.txt']);
});

test.each([
  ['comments', '# Are you a robot? Access denied.\n', true],
  ['rules inside a challenge', html(`${CHALLENGE}\n${RULES}`), false],
  ['a home page', html('<!doctype html><title>Shop</title><h1>Welcome</h1><a href="/a">Kettles</a>'), true],
  ['a script shell', html('<!doctype html><div id="app"></div><script src="/app.js"></script>'), true],
  ['a 404 that never ends', (_, response) => void response.writeHead(404).write('<html>'), true],
])('a robots.txt that is no challenge keeps its meaning: %s', async (_, answer, allowed) => {
  const [server, gate] = [await serve({ '/robots.txt': answer }), await testGate()];
  expect(await gate.check(server.url('/private'))).toMatchObject({ allowed, code: allowed ? null : 'DISALLOWED' });
});

test.each([
  ['CHALLENGE', html(CHALLENGE)],
  ['CHALLENGE', html(CHALLENGE, 503)],
  ['CHALLENGE', { status: 202, headers: { 'x-amzn-waf-action': 'challenge' } }],
  ...[401, 402, 403, 406, 418, 451, 999].map((status) => ['REFUSED', { status }]),
])('after a sitemap meets %s (case %#), its host is asked for no other', async (code, answer) => {
  const children = ['/1', '/2', '/3'].map((path) => `<sitemap><loc>${path}</loc></sitemap>`);
  const server = await serve({
    '/index': `<sitemapindex>${children.join('')}</sitemapindex>`,
    '/1': '<urlset><url><loc>/are-you-a-robot/px-captcha</loc></url></urlset>',
    '/2': answer,
  });
  const listing = sitemapUrls(await testGate(), server.url('/index'));
  for await (const { url } of listing) expect(url).toBe(server.url('/are-you-a-robot/px-captcha'));
  expect(listing.summary.urls).toBe(1);
  expect(listing.summary.files.map(({ problem }) => problem?.code)).toEqual([undefined, undefined, code, code]);
  expect(server.paths()).toEqual(['/robots.txt', '/index', '/1', '/2']);
});

test('read gives one hop whole, under the same rules and identity', async () => {
  const headers = { 'set-cookie': ['a=1, 2', 'b=2'], vary: ['a', 'b'] };
  const server = await serve({ '/robots.txt': RULES, '/a': { headers, body: 'text' }, '/b': redirect('/a') });
  const gate = await testGate();
  const answer = await gate.read(server.url('/a'), { headers: { 'User-Agent': 'Other', 'If-None-Match': '"1"' } });
  expect(answer).toMatchObject({ status: 200, headers: { vary: 'a, b' }, setCookies: ['a=1, 2', 'b=2'] });
  expect(String(answer.body)).toBe('text');
  expect(server.log[1].headers).toMatchObject({
    'user-agent': expect.stringMatching(/^ExampleBot/),
    'if-none-match': '"1"',
  });
  expect((await gate.read(server.url('/b'))).status).toBe(302);
  expect((await failure(gate.read(server.url('/private')))).code).toBe('DISALLOWED');
  expect((await failure(gate.read(server.url('/a'), { maxBodyBytes: 3 }))).code).toBe('BODY_TOO_LARGE');
  expect(server.paths()).toEqual(['/robots.txt', '/a', '/b', '/a']);
});

test.each([
  [undefined, 3],
  [false, 1],
])('read with resend: %s asks %i times', async (resend, requests) => {
  const server = await serve({ '/a': { status: 500, body: 'Oops' } });
  expect(String((await (await testGate()).read(server.url('/a'), { resend })).body)).toBe('Oops');
  expect(pagesIn(server.log)).toHaveLength(requests);
});

test('an unknown option gives a warning that names the right one', async () => {
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const gate = await openGate({ ...IDENTITY, store: 'memory', interval: 5000, timeout: 1 });
  sitemapUrls(gate, 'http://127.0.0.1/', { minpriority: 1, since: undefined });
  await gate.close();
  expect(warn.mock.calls.map(([text]) => /Did you mean "(\w+)"/.exec(text)?.[1])).toEqual([
    'intervalMs',
    'timeoutMs',
    'minPriority',
  ]);
});
