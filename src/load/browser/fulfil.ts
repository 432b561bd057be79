import type { Route } from 'playwright-core';
import { classifyPage } from '../../extract/classify.js';
import { decodeHtml } from '../../extract/document.js';
import { REDIRECTS } from '../../gate/hop.js';
import { causeOfStatus } from '../../model/status.js';
import { mayBeHtml, type Resource } from '../types.js';

/** These describe the bytes on the wire, which the gate has decoded, or would make a download of them. */
const WITHHELD = ['content-encoding', 'content-length', 'transfer-encoding', 'content-disposition'];
const MAX_CHALLENGE_BYTES = 2 ** 21;

/** A challenge's script is never run, since running it is how one is solved. Nor is an error page's. */
export function mayRender(page: Omit<Resource, 'setCookies'>): boolean {
  return (
    !causeOfStatus(page.status) && !page.leadsTo && mayBeHtml(page.headers) && classifyPage(page).kind !== 'challenge'
  );
}

/** Data and fragments of HTML may say anything, so of those only the headers count. */
export function isChallenge(answer: Resource, isFrame: boolean): boolean {
  const { status, body } = answer;
  const isWhole = /^\s*<(?:!doctype html|html)/i.test(Buffer.from(body.subarray(0, 200)).toString());
  const isPage = (isFrame || isWhole || status >= 400) && body.length <= MAX_CHALLENGE_BYTES;
  return classifyPage(isPage ? answer : { ...answer, body: '' }).kind === 'challenge';
}

/** Decoded here, so that both drivers read a page with no declared charset alike. A browser would not show a 204. */
export function asUtf8(page: Resource, encoding: string | undefined): Resource {
  const body = Buffer.from(decodeHtml(page.body, page.headers['content-type'], encoding));
  return { ...page, status: 200, headers: { ...page.headers, 'content-type': 'text/html; charset=utf-8' }, body };
}

/** Sends a frame on to an answer's URL. Unlike a redirect's, that request does come back to us. */
export const refreshTo = (answer: Resource): Resource => ({
  ...answer,
  status: 200,
  headers: { 'content-type': 'text/html', refresh: `0; url=${answer.url}` },
  body: new Uint8Array(),
});

export function fulfil(route: Route, { status, headers, setCookies, body }: Resource): Promise<void> {
  const kept = Object.entries({ ...headers, 'set-cookie': setCookies.join('\n') }).filter(
    ([name, value]) => value !== '' && !WITHHELD.includes(name),
  );
  // A redirect that could not be followed must not be followed by the browser either.
  return route.fulfill({
    status: REDIRECTS.has(status) ? 502 : status,
    headers: Object.fromEntries(kept),
    body: Buffer.from(body),
  });
}
