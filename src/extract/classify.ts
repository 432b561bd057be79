import { looksLikeChallengeUrl, looksLikeLoginUrl } from './classify/address.js';
import { challengeInPage, ROOM } from './classify/challenge.js';
import { challengeInHeaders } from './classify/headers.js';
import { loginInPage } from './classify/login.js';
import { type Outline, outlineOf } from './classify/outline.js';
import { hasMoreThan } from './classify/own.js';
import { type Page, parsePage } from './document.js';
import { type FetchedPage, lowerCased, type PageHeaders, sourceOf } from './fetched.js';
import { readInTime } from './limits.js';

export type { FetchedPage };
export { looksLikeChallengeUrl, looksLikeLoginUrl };

export interface Classification {
  readonly kind: 'content' | 'challenge' | 'login' | 'shell';
  /** The evidence, as a sentence for people. Its wording may change. */
  readonly reason: string;
}

/**
 * Tells a page's content from a challenge, a login or an empty shell served in its place. It requests nothing.
 * @throws `INVALID_PAGE`, `PAGE_TOO_LARGE`, `PAGE_TOO_DEEP`
 */
export function classifyPage(fetched: FetchedPage): Classification {
  const source = sourceOf(fetched);
  return readInTime(source.url, () => classifyParsed(parsePage(source), fetched.status, source.headers));
}

/**
 * The evidence that a page is a challenge, even if it fits the selectors, or null. This is asked of every page, so it reads
 * only the start of an ordinary one, and a phrase alone counts only in an error's page.
 */
export function challengeOn(page: Page, status = 200, headers?: PageHeaders): string | null {
  const marked = challengeInResponse(status, lowerCased(headers));
  if (marked || hasMoreThan(ROOM, page.root)) return marked ?? null;
  const challenge = challengeInPage(outlineOf(page.root));
  return challenge && (challenge.isSure || status >= 400) ? challenge.reason : null;
}

/** `classifyPage` for a page that is parsed already. */
export function classifyParsed(page: Page, status = 200, headers?: PageHeaders): Classification {
  const fields = lowerCased(headers);
  const marked = challengeInResponse(status, fields);
  if (marked) return { kind: 'challenge', reason: marked };
  if (redirectsTo(looksLikeLoginUrl, status, fields))
    return { kind: 'login', reason: 'The site redirects to a sign-in page.' };

  const outline = outlineOf(page.root);
  const challenge = challengeInPage(outline);
  if (challenge) return { kind: 'challenge', reason: challenge.reason };
  const login = status === 401 ? 'The site answered 401, which asks for credentials.' : loginInPage(outline, page.url);
  if (login) return { kind: 'login', reason: login };
  // An error or a redirect needs no body, so its emptiness says nothing.
  const shell = status === 200 || status === 202 ? emptiness(outline) : undefined;
  if (shell) return { kind: 'shell', reason: shell };
  return { kind: 'content', reason: 'Nothing marks the page as a challenge, a login or an empty shell.' };
}

function challengeInResponse(status: number, headers: Record<string, string>): string | undefined {
  const isSentOn = redirectsTo(looksLikeChallengeUrl, status, headers);
  return challengeInHeaders(headers) ?? (isSentOn ? 'The site redirects to a challenge.' : undefined);
}

function redirectsTo(fits: (url: string) => boolean, status: number, { location }: Record<string, string>): boolean {
  return status >= 300 && status < 400 && location !== undefined && fits(location);
}

// Characters: a site's name, and a header with a footer.
const BRAND = 60;
const FRAME = 600;

function emptiness({ text, links, headings, images, fields, scripts, notices, visible }: Outline): string | undefined {
  if (links.length || images || fields.length || visible > FRAME) return undefined;
  if (!text)
    return scripts
      ? 'The page has scripts, and no text of its own until they run.'
      : 'The page has no text of its own.';
  const waiting = scripts && notices && !headings.length && text.length < BRAND && !/\d/.test(text);
  return waiting ? 'The page has scripts, and little but a notice to wait for them or turn them on.' : undefined;
}
