// A page that shows the next one's content leads on to the page after that, so its own items are never seen.
import { type EarlierPage, hadData } from '../../db/earlier.js';
import type { WorkingPage } from '../../db/working-pages.js';
import type { Items } from './items.js';

/** A page that seems to stand in for the next, which the list no longer leads to. */
export interface Skip {
  readonly page: WorkingPage;
  readonly doubt: string;
}

/** Where pages go by cursor, or the skipped one was the last, it looks the same when a page's worth of items really goes. */
const FOR_ONE_NIGHT = 'It shows the items of the page after it.';
/** Items that really go leave no hole in the page numbers, so this doubt lasts as long as the hole. */
const HOLE = 'Its list passes over ';

export const holeAt = (url: string): string => HOLE + url;

/** The address that a page passed over in an earlier run. */
export const holeAfter = ({ doubt }: EarlierPage): string | undefined =>
  doubt?.startsWith(HOLE) ? doubt.slice(HOLE.length) : undefined;

export function skipIn(
  pages: readonly WorkingPage[],
  { earlier, missing }: { readonly earlier: readonly EarlierPage[]; readonly missing: ReadonlySet<number> },
  items: Items,
): Skip | undefined {
  const now = new Map(pages.map((page) => [page.key, page]));
  const then = new Map(earlier.map((page) => [page.url, page]));
  const urls = new Set(pages.map(({ url }) => url));
  const finders = new Set(pages.map(({ parent }) => parent));
  for (const was of earlier) {
    const [hole, page] = [holeAfter(was), now.get(was.key)];
    if (hole && page && !urls.has(hole) && finders.has(page.id)) return { page, doubt: holeAt(hole) };
  }

  const isLine = new Set(earlier.map(({ depth }) => depth)).size === earlier.length;
  const lastMovedUp = isLine ? earlier.findLastIndex(({ key, depth }) => (now.get(key)?.depth ?? depth) < depth) : -1;
  for (const [at, next] of earlier.entries()) {
    const was = then.get(next.foundOn ?? '');
    const page = was && now.get(was.key);
    if (!page || now.has(next.key) || !hadData(next)) continue;
    const [own, nexts] = [items.ofEarlier(was), items.ofEarlier(next)];
    const showsNext = items.ofPage(page).some((item) => nexts.includes(item) && !own.includes(item));
    const hasLostOwn = own.filter((item) => missing.has(item)).length > own.length / 2;
    if (at >= lastMovedUp && !(showsNext && hasLostOwn)) continue;
    // A chain of single pages, such as numbered chapters, may really lose one.
    if (own.length > 1 && finders.has(page.id) && isNumbered(next, was)) return { page, doubt: holeAt(next.url) };
    if (was.doubt !== FOR_ONE_NIGHT) return { page, doubt: FOR_ONE_NIGHT };
  }
  return undefined;
}

/** A numbered pager leads to the page that was passed over too, which then repeats the one that stands in for it. */
export function isStillHole(gap: WorkingPage, pages: readonly WorkingPage[], was: EarlierPage | undefined): boolean {
  const formOf = (url: string): string => url.replace(/\d+/g, '0');
  const isLater = ({ url, state }: WorkingPage): boolean =>
    state === 'done' && formOf(url) === formOf(gap.url) && url.localeCompare(gap.url, 'en', { numeric: true }) > 0;
  return gap.cause === 'repeat' && Boolean(was?.doubt) && pages.some(isLater);
}

/** Whether a page's address gives its place in its list, counted from 0 or 1. */
function isNumbered({ url, depth }: EarlierPage, before: EarlierPage): boolean {
  const numbersIn = (text: string): number[] => (text.match(/\b\d+\b/g) ?? []).map(Number);
  const shared = numbersIn(before.url);
  return numbersIn(url).some((number) => !shared.includes(number) && (number === depth || number === depth + 1));
}
