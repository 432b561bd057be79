import { selectOne } from '../extract/css.js';
import { type Page, parsePage } from '../extract/document.js';
import { readInTime } from '../extract/limits.js';
import { challengeIn } from '../gate/blocks.js';
import { redirectTarget } from '../gate/hop.js';
import type { WholeResponse } from '../gate/types.js';

/** After a longer delay, the page is meant to be read first. */
const PROMPT_SECONDS = 1;
const SEARCHED_BYTES = 16 * 1024;
const MAY_REFRESH = /http-equiv\s*=\s*["']?refresh/i;
/** JSON or a feed, in which a meta tag is only quoted. */
const DATA = /^(?:\xef\xbb\xbf)?\s*(?:[[{]|(?:<\?[^>]*>\s*)*<(?:rss|feed|rdf:RDF)[\s>])/;
const REFRESH = /^\s*(\d*\.?\d+)\.?\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.+))/is;

/** Where a page sends its reader at once, by a Refresh header or a meta tag. */
export async function refreshTarget(response: WholeResponse, url: URL): Promise<URL | null> {
  const { status, headers, body } = response;
  if (status !== 200) return null;
  const start = Buffer.from(body.buffer, body.byteOffset, Math.min(body.length, SEARCHED_BYTES));
  const text = start.toString('latin1');
  if (!headers.refresh && (!MAY_REFRESH.test(text) || DATA.test(text))) return null;
  const target = headers.refresh
    ? promptAddress(headers.refresh)
    : readInTime(url.href, () => metaAddress(parsePage({ url: url.href, headers, body: start })));
  const next = target ? redirectTarget(target, url) : null;
  // Following a challenge's refresh is how some are passed.
  return next && next.href !== url.href && !(await challengeIn(url, response, body)) ? next : null;
}

function promptAddress(content: string): string | undefined {
  const [, delay, ...address] = REFRESH.exec(content) ?? [];
  return Number(delay) <= PROMPT_SECONDS ? address.join('').trim() : undefined;
}

/** One inside `noscript` leads to a notice about scripts, not to the page. */
function metaAddress(page: Page): string | undefined {
  const meta = selectOne('meta[http-equiv=refresh i]:not(noscript *)', page.root);
  const address = meta && promptAddress(meta.attribs.content ?? '');
  return meta && address ? page.resolve(address, meta)?.href : undefined;
}
