// A list is complete only if it ended on evidence. These rules say what more to ask, and what to make of the answers.
import type { Cause } from '../model/causes.js';
import { listOf } from '../model/page-type.js';

export interface ListPage {
  readonly url: string;
  readonly depth: number;
  readonly state: string;
  readonly cause: Cause | null;
  readonly evidence: string | null;
}

export interface ListEnd<Page> {
  /** The last page that gave items, and the pages after it. */
  readonly last: Page | undefined;
  readonly after: readonly Page[];
  /** The pages with no items that come before one that has some. */
  readonly gaps: readonly Page[];
  /** How it ends, in a form that is the same from night to night: with a page that links no further, a 404, and so on. */
  readonly ending: string;
}

/** `pages` are in order. Links to pages of the same type may also lead to other lists, so those count only by their path. */
export function endOf<Page extends ListPage>(pages: readonly Page[]): ListEnd<Page> {
  const hasItems = ({ state, cause }: Page): boolean => state === 'done' && cause !== 'no-items';
  const last = pages.findLast(hasItems);
  const isAlias = ({ cause }: Page): boolean => cause === 'redirect' || cause === 'same-page';
  const asked = pages.filter((page) => page.state !== 'skipped' && !isAlias(page) && !hasItems(page));
  const ofLast = last ? asked.filter(({ url }) => listOf(url) === listOf(last.url)) : asked;
  const after = ofLast.filter(({ depth }) => depth > (last?.depth ?? -1));
  const [end] = after;
  return {
    last,
    after,
    // A numbered pager leads to several pages at once, which have one depth.
    gaps: ofLast.filter(
      ({ depth, cause }) => depth < (last?.depth ?? -1) || (depth === last?.depth && cause === 'repeat'),
    ),
    ending: end ? answerIn(end) : 'no link',
  };
}

/** One night's odd answer is no new way of ending. It takes the same on two nights running, and from each page that was asked. */
export const endsAsLastTime = ({ ending, after }: ListEnd<ListPage>, earlier: readonly ListPage[]): boolean =>
  endOf(earlier).ending === ending && after.every((page) => answerIn(page) === ending);

export const answerIn = ({ cause, evidence }: ListPage): string =>
  cause === 'range-end' ? (evidence ?? '') : (cause ?? 'empty');
