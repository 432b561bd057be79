import type { LinkSelector } from '../extract/graph.js';
import { type Context, matchingOf } from './compile-field.js';
import type { FollowEntry } from './page-schema.js';

const ANY_LINK = 'a[href], area[href]';

/** `own` is the type of the page that the link is on. */
export function compileFollow(entry: FollowEntry, own: string, { inside, complain }: Context): LinkSelector {
  const isInEach = inside !== null;
  const { css, json, page, from, param, linkHeader, match, list } = entry;
  const problem = followProblem(entry, isInEach);
  if (problem) complain(problem);
  const goesOn = list ? list === 'next' : page === own || param !== undefined || linkHeader === 'next';
  const { pagination = goesOn && !match } = entry;
  const found = list && { json: { path: list === 'next' ? '$.next' : '$.url' } };
  return {
    kind: 'link',
    ...matchingOf(match && !css && !json && !isInEach ? { css: ANY_LINK } : entry, complain),
    multiple: true,
    page,
    pagination,
    ...(from && { source: from }),
    ...(param && { param }),
    ...(linkHeader && { linkHeader }),
    ...(match && { match }),
    ...found,
    ...(list === 'next' && { extract: 'list' }),
  };
}

function followProblem(entry: FollowEntry, isInEach: boolean): string | null {
  const { css, json, attribute, from, param, linkHeader, match, list, pagination } = entry;
  const alone = (['linkHeader', 'list'] as const).find((key) => entry[key]);
  if (alone && (css || json || from || param || match || isInEach || (linkHeader && list)))
    return `"${alone}" finds the link by itself. Give it only "page", in the page type's own "follow".`;
  if (match && (pagination || param)) return 'Links that "match" finds are not pagination. Remove one.';
  if (from && (json || param)) return '"from" is for a URL in an element. Remove it.';
  if (attribute && !json) return 'Here "attribute" says where JSON is. Add "json", or use "from: attributes".';
  return isInEach || alone || css || json || match
    ? null
    : 'Add "css", "json" or "match", to say which links to follow.';
}
