import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { onTestFinished } from 'vitest';

/**
 * A loopback server that lasts for the current test. `routes` is one route for every request, or routes by path (any
 * other path is a 404). A route is a body, `{ status, headers, body }`, or a function of `(request, response)` that
 * returns one of those or answers by itself. `log` holds `{ method, path, headers, at, closedAt }` in order of arrival.
 * With `tls`, a key and its certificate, it speaks HTTPS.
 */
export async function serve(routes, tls) {
  const log = [];
  const server = (tls ? createTlsServer(tls) : createServer()).on('request', async (request, response) => {
    const entry = { method: request.method, path: request.url, headers: request.headers, at: Date.now() };
    log.push(entry);
    response.on('close', () => Object.assign(entry, { closedAt: Date.now() }));
    const route = typeof routes === 'object' ? (routes[request.url] ?? { status: 404 }) : routes;
    const reply = typeof route === 'function' ? await route(request, response) : route;
    if (reply === undefined) return;
    const { status = 200, headers = {}, body } = typeof reply === 'string' ? { body: reply } : reply;
    response.writeHead(status, { 'content-type': 'text/plain', ...headers }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
  const close = () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections());
  onTestFinished(close);
  return { origin, log, close, url: (path) => origin + path, paths: () => log.map((entry) => entry.path) };
}

export const redirect = (location, status = 302) => ({ status, headers: { location } });
