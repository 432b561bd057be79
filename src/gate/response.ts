import type { Head } from './hop.js';

/** The most that `new Response` takes, though `fetch` hands on any status. */
const MAX_STATUS = 599;

function located(response: Response, status: number, url: string, redirected: boolean): Response {
  return Object.defineProperties(response, {
    status: { value: status },
    url: { value: url },
    redirected: { value: redirected },
    clone: { value: () => located(Response.prototype.clone.call(response), status, url, redirected) },
  });
}

/** A Response that knows where it came from, as fetch's does. */
export function toResponse(head: Head, body: ReadableStream | null, url: URL, redirected: boolean): Response {
  const { status, statusText, setCookies } = head;
  const headers = [
    ...Object.entries(head.headers),
    ...setCookies.map((cookie): [string, string] => ['set-cookie', cookie]),
  ];
  const response = new Response(body, { status: Math.min(status, MAX_STATUS), statusText, headers });
  return located(response, status, url.href, redirected);
}
