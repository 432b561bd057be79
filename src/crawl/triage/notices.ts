import { selectOne } from '../../extract/css.js';
import { parsePage } from '../../extract/document.js';
import { readInTime } from '../../extract/limits.js';
import { textOf } from '../../extract/text.js';
import { unpack } from '../../load/pack.js';
import type { Visit } from '../../model/page.js';

/** What a notice may vary: a time, or a long reference with a digit in it. */
const VARYING = /\d\d:\d\d(?::\d\d)?|(?=[\w.-]{8})[\w.-]*\d[\w.-]*/g;

/** A page's words. Two products may give one record, but only a notice says the very same on both pages. */
export function wordingOf({ copy }: Visit): string {
  if (!copy) return '';
  const { url, headers, body, views } = unpack(copy);
  return readInTime(url, () => {
    const html = selectOne('body', parsePage({ url, headers, body: views?.[0] ?? body }).root);
    return ((html && textOf(html)) ?? '').replace(VARYING, '');
  });
}

const nameIn = (url: string): string | undefined =>
  new URL(url).pathname
    .replace(/(?:\/index\.\w+|\/)$/, '')
    .split('/')
    .at(-1);

/** Whether these are one page under several addresses, as a product's variants are, on a site that names pages by their paths. */
export const areAliases = (urls: readonly string[], other: string): boolean =>
  new Set(urls.map(nameIn)).size === 1 && nameIn(urls[0] as string) !== nameIn(other);
