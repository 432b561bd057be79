import { setTimeout as delay } from 'node:timers/promises';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { failure, runScript, testGate } from '../support/gate.js';
import { redirect, serve } from '../support/server.js';

const BIG = Buffer.alloc(16 * 2 ** 20, 'x');
const stall = () => {};
const begin = (_, response) => void response.write('first');
const until = (condition) => expect.poll(condition, { timeout: 20_000, interval: 5 }).toBeTruthy();
const echo = async (request) =>
  `${request.method} ${request.headers['content-type']} ${(await request.toArray()).join('')}`;

async function visit(routes, options) {
  const [server, gate] = [await serve(routes), await testGate(options)];
  const get = (path, init) => gate.fetch(server.url(path), init);
  return { server, gate, get, read: async (path, init) => (await get(path, init)).text() };
}

test('gives a standard Response', async () => {
  const { server, get } = await visit({ '/a': redirect('/b'), '/b': { status: 201, body: '[1]' } });
  const response = await get('/a#part');
  expect(response).toBeInstanceOf(Response);
  const { status, statusText, url, redirected } = response.clone();
  expect([status, statusText, url, redirected]).toEqual([201, 'Created', server.url('/b'), true]);
  expect(await response.json()).toEqual([1]);
  expect((await get('/b', { method: 'HEAD' })).body).toBeNull();
});

test.each(
  Object.entries({
    'a form': (url) => [url, { method: 'PUT', body: new URLSearchParams({ a: 1 }) }],
    'a stream': (url) => [url, { method: 'PUT', body: new Blob(['a=1']).stream(), duplex: 'half' }],
    'a Request': (url) => [new Request(url, { method: 'PUT', body: 'a=1' })],
    'a Request as the options': (url) => [url, new Request(url, { method: 'PUT', body: 'a=1' })],
  }),
)('sends %s as fetch does', async (_, args) => {
  const { server, gate } = await visit({ '/': echo });
  const send = async (fetch) => (await fetch(...args(server.origin))).text();
  expect(await send(gate.fetch)).toBe(await send(fetch));
});

test.each([301, 302, 303, 307, 308])('a %i treats a POST as fetch does', async (status) => {
  const { server, read } = await visit({ '/a': redirect('/b', status), '/b': echo });
  const init = { method: 'POST', body: 'x' };
  expect(await read('/a', init)).toBe(await (await fetch(server.url('/a'), init)).text());
});

test('keeps to the redirect mode, and ends a loop', async () => {
  const { server, get } = await visit({ '/a': redirect('/a') });
  expect((await get('/a', { redirect: 'manual' })).status).toBe(302);
  expect((await failure(get('/a', { redirect: 'error' }))).code).toBe('BAD_REDIRECT');
  expect(await failure(get('/a', { redirect: 'never' }))).toBeInstanceOf(TypeError);
  expect((await failure(get('/a'))).code).toBe('BAD_REDIRECT');
  expect(server.log).toHaveLength(14);
});

test('a bare final ? and a raw UTF-8 Location are sent as checked', async () => {
  const { server, get } = await visit({
    '/robots.txt': 'User-agent: *\nDisallow: /a$\nDisallow: /café\n',
    '/a?': ({ socket }) => void socket.end('HTTP/1.1 302 Found\r\nLocation: /café\r\nContent-Length: 0\r\n\r\n'),
  });
  expect(await failure(get('/a?'))).toMatchObject({ code: 'DISALLOWED', url: server.url('/caf%C3%A9') });
  expect(server.paths()).toEqual(['/robots.txt', '/a?']);
});

test('asks for a range uncompressed, since part of a gzip stream cannot be decoded', async () => {
  const { read } = await visit({ '/a': ({ headers }) => headers['accept-encoding'] });
  expect(await read('/a', { headers: { range: 'bytes=5-9' } })).toBe('identity');
});

test('a body streams, and cancelling it closes the connection', async () => {
  const { server, get } = await visit({ '/a': begin });
  const reader = (await get('/a')).body.getReader();
  expect(new TextDecoder().decode((await reader.read()).value)).toBe('first');
  await reader.cancel();
  await until(() => server.log[1].closedAt);
});

test.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
])('%s is limited by its decoded size', async (coding, encode) => {
  const text = 'x'.repeat(50_000);
  const { read } = await visit({ '/a': { headers: { 'content-encoding': coding }, body: encode(text) } });
  expect(await read('/a', { maxBodyBytes: 50_000 })).toBe(text);
  expect((await failure(read('/a', { maxBodyBytes: 49_999 }))).code).toBe('BODY_TOO_LARGE');
});

test('an unread body starves no one, and can still be read', async () => {
  const { get } = await visit({ '/small': 'text', '/big': { body: BIG } }, { concurrency: 1 });
  const [, big] = await Promise.all([get('/small'), get('/big'), get('/small')]);
  expect((await big.arrayBuffer()).byteLength).toBe(BIG.length);
});

test.each([
  ['before', stall],
  ['after', begin],
])('times out %s the headers', async (_, route) => {
  const { read } = await visit({ '/a': route }, { timeoutMs: 100 });
  expect((await failure(read('/a'))).code).toBe('TIMEOUT');
});

describe.each([
  ['an AbortSignal', (_, controller) => controller.abort(new Error('enough')), { message: 'enough' }],
  ['close', (gate) => gate.close(), { code: 'GATE_CLOSED' }],
])('%s', (_, stop, expected) => {
  test.each([
    ['an upload', {}, 0, { method: 'POST', body: new ReadableStream(), duplex: 'half' }],
    ['robots.txt', { '/robots.txt': stall }, 1],
    ['a turn', { '/robots.txt': 'User-agent: *\nCrawl-delay: 200\n', '/a': redirect('/a') }, 1],
    ['the headers', { '/a': stall }, 2],
    ['a resend', { '/a': { status: 500 } }, 2],
    ['the body', { '/a': begin }, 2],
  ])('ends the wait for %s', async (_, routes, requests, init = {}) => {
    const { server, gate, read } = await visit(routes, { retryDelayMs: 200_000 });
    const controller = new AbortController();
    const { signal } = controller;
    const error = failure(read('/a', { ...init, signal }));
    await until(() => server.log.length >= requests);
    await delay(30);
    await stop(gate, controller);
    expect(await error).toMatchObject(expected);
    expect(await failure(read('/a', { signal }))).toMatchObject(expected);
  });
});

test('one signal serves many fetches, and a long chain of redirects, with no warning from Node', async () => {
  const [server, looping] = [await serve({ '/a': stall }), await serve(() => redirect('/robots.txt'))];
  const script = `process.on('warning', console.log);
    await gate.check('${looping.origin}');
    const signal = AbortSignal.timeout(300);
    const all = Array.from({ length: 30 }, () => gate.fetch('${server.url('/a')}', { signal }).catch(({ name }) => name));
    console.log(...new Set(await Promise.all(all)));`;
  expect(await runScript(script)).toBe('TimeoutError');
});

test('events tell of requests and refusals until the listener leaves', async () => {
  const { gate, get } = await visit({ '/robots.txt': 'User-agent: *\nDisallow: /b\n', '/a': 'text' });
  const events = [];
  const leave = gate.on('request', (event) => events.push(event));
  gate.on('refusal', (event) => events.push(event));
  await get('/a');
  await failure(get('/b'));
  leave();
  await get('/a');
  expect(events).toMatchObject([{ kind: 'robots' }, { kind: 'page', status: 200 }, { code: 'DISALLOWED' }]);
});

test('HTTP_PROXY carries robots.txt and pages, except for NO_PROXY', async () => {
  const server = await serve({ '/a?': 'direct' });
  const proxy = await serve({ [server.url('/a?')]: 'proxied' });
  const script = `console.log(await (await gate.fetch('${server.url('/a?')}')).text());`;
  expect(await runScript(script, { intervalMs: 5 }, { HTTP_PROXY: proxy.origin })).toBe('proxied');
  expect(await runScript(script, {}, { HTTP_PROXY: proxy.origin, NO_PROXY: '127.0.0.1' })).toBe('direct');
  expect(proxy.paths()).toEqual([server.url('/robots.txt'), server.url('/a?')]);
});

test('a script that neither reads its bodies nor closes the gate ends by itself', async () => {
  const server = await serve({ '/a': 'text', '/big': { body: BIG } });
  const script = `for (const path of ['/a', '/big']) console.log((await gate.fetch('${server.origin}' + path)).status);`;
  expect(await runScript(script)).toBe('200\n200');
});

test('a proxy that wants a login is not taken for a site with no robots.txt', async () => {
  const server = await serve('');
  const proxy = await serve(() => ({ status: 407, body: 'Log in' }));
  const script = `console.log((await gate.check('${server.origin}')).code);`;
  expect(await runScript(script, {}, { HTTP_PROXY: proxy.origin })).toBe('ROBOTS_UNREACHABLE');
});

test('an empty Location is no redirect: a page is returned as it is, and a robots.txt is unreachable', async () => {
  const [server, other] = [await serve({ '/a': redirect('') }), await serve({ '/robots.txt': redirect('') })];
  const gate = await testGate();
  expect((await gate.fetch(server.url('/a'))).status).toBe(302);
  expect((await gate.check(other.url('/a'))).code).toBe('ROBOTS_UNREACHABLE');
  expect([server.paths(), other.paths()]).toEqual([['/robots.txt', '/a'], ['/robots.txt']]);
});
