import { challengeInHeaders } from '../extract/classify/headers.js';
import type { Head } from './hop.js';

/** With these a site turns the client away. 999 is no HTTP status, but several large sites send it. */
export const REFUSAL_STATUSES: ReadonlySet<number> = new Set([401, 402, 403, 406, 418, 451, 999]);

/** No challenge is longer, so no more of a body is read to look for one. */
export const MAX_CHALLENGE_BYTES = 2 ** 20;

/** The evidence that an answer is a challenge, or null. Without a body, the headers alone are judged. */
export async function challengeIn(
  url: URL,
  { status, headers }: Pick<Head, 'status' | 'headers'>,
  body: Uint8Array | null,
): Promise<string | null> {
  const marked = challengeInHeaders(headers) ?? null;
  if (marked || !body?.length) return marked;
  // The HTML parser is heavy, and most gates never need it.
  const [{ challengeOn }, { parsePage }, { readInTime }] = await Promise.all([
    import('../extract/classify.js'),
    import('../extract/document.js'),
    import('../extract/limits.js'),
  ]);
  try {
    return readInTime(url.href, () => challengeOn(parsePage({ url: url.href, headers, body }), status, headers));
  } catch {
    // The page is past a limit of the parser's.
    return null;
  }
}
