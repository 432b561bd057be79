// The browser never sees a redirect, so the cookies of its hops are put in its jar, and taken from it, here.
import type { BrowserContext } from 'playwright-core';
import type { Cookie } from '../../model/page.js';

export async function addCookies(context: BrowserContext, cookies: readonly Cookie[]): Promise<void> {
  // It refuses those that it would refuse from a site.
  for (const cookie of cookies) await context.addCookies([cookie]).catch(() => {});
}

export async function cookieHeader(context: BrowserContext, url: URL): Promise<{ cookie?: string }> {
  const cookies = await context.cookies(url.href);
  return cookies.length > 0 ? { cookie: cookies.map(({ name, value }) => `${name}=${value}`).join('; ') } : {};
}
