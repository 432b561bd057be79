import { Connections } from './connections.js';
import { proxyRoutes } from './proxies.js';

/**
 * Posts JSON to an endpoint of the user's own, by the gate's proxy settings but outside its rules. Gives the status.
 * It follows no redirect. `describeFailure` words a rejection.
 */
export async function postToOwner(endpoint: string, json: string, timeoutMs: number): Promise<number> {
  const url = new URL(endpoint);
  const connections = new Connections({ lookup: undefined, proxyFor: proxyRoutes() });
  const deadline = setTimeout(() => connections.close(new Error('it gave no answer')), timeoutMs);
  try {
    const { statusCode, body } = await connections.routeTo(url, false).dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: 'POST',
      headers: { 'content-type': 'application/json', 'user-agent': 'mayfetch' },
      body: json,
    });
    body.on('error', () => {}).destroy();
    return statusCode;
  } finally {
    clearTimeout(deadline);
    await connections.close();
  }
}
