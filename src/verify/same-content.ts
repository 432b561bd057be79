// Several URLs gave the same content. They may be one page under several addresses, or some may show what is not theirs.

export interface Holder {
  readonly id: number;
  readonly url: string;
  /** It was followed for its URL alone. */
  readonly isSiteLink: boolean;
  /** A list passed a row on to it, which would be wrong beside another page's values. */
  readonly inherits: boolean;
  readonly fitsUrl: boolean;
  /** It has been asked for twice. */
  readonly isConfirmed: boolean;
  /** The same page in the last accepted run. `isSame` is for its content, and `isSameName` for its title and heading. */
  readonly was: { readonly content: number; readonly isSame: boolean; readonly isSameName: boolean } | undefined;
}

export type Ruling =
  /** An `alias` is the other page under a second address. A `substitute` shows that page in place of its own. */
  { readonly is: 'alias' | 'substitute'; readonly of: Holder } | { readonly is: 'notice' | 'doubtful' };

/** So many pages with different names that say the very same are a notice. */
export const NOTICE_PAGES = 3;

const segmentsOf = (url: string): string[] =>
  new URL(url).pathname
    .replace(/\/(?:index|default)\.\w+$/i, '')
    .split('/')
    .filter(Boolean);

export const lastNameOf = (url: string): string => segmentsOf(url).at(-1) ?? '';

/** Whether one path is the other with folders added or an index file named, as `/docs/docs/index.html` is `/docs/`. */
export function isLongerSpelling(url: string, of: string): boolean {
  const wanted = segmentsOf(of);
  const segments = segmentsOf(url);
  let found = 0;
  for (const segment of segments) if (segment === wanted[found]) found++;
  return found === wanted.length && (found === 0 || segments.at(-1) === wanted.at(-1));
}

/**
 * What each page that is not the content's own comes to. `isUsual` says that no page of the type has other content, so
 * that sameness is no sign of anything.
 */
export function ruleOnSameContent(holders: readonly Holder[], isUsual: boolean): Map<number, Ruling> {
  // The order is total, so the same address stands for the page on every night.
  const [owner, ...others] = holders.toSorted(
    (a, b) => claimOf(b) - claimOf(a) || a.url.length - b.url.length || Number(a.url > b.url) - Number(a.url < b.url),
  ) as [Holder, ...Holder[]];
  const pasts = new Set(holders.flatMap(({ was }) => was?.content ?? []));
  const names = new Set(holders.map(({ url }) => lastNameOf(url)));
  // A title and heading that different pages shared, as on a site that has one for all, say nothing of whose this is.
  const namesakes = new Set(holders.flatMap(({ was }) => (was?.isSameName ? was.content : [])));
  const isClaimed = namesakes.size === 1 || holders.some(({ was, fitsUrl }) => fitsUrl || was?.isSame);
  const isNotice = !isUsual && names.size >= NOTICE_PAGES && !isClaimed && lastNameOf(owner.url) !== '';

  /** It had content of its own, and either its name has changed too or another page has kept this content. */
  const hasLostItsOwn = ({ was }: Holder): boolean =>
    was !== undefined && !was.isSame && pasts.size > 1 && (!was.isSameName || owner.was?.isSame === true);

  function rulingOn(page: Holder): Ruling | null {
    if (hasLostItsOwn(page)) return hasLostItsOwn(owner) ? { is: 'notice' } : { is: 'substitute', of: owner };
    if (isNotice && !page.was?.isSame) return { is: 'notice' };
    if (page === owner) return null;
    const isSamePath = new URL(page.url).pathname === new URL(owner.url).pathname;
    // A product's variants, as `?size=m`, are items of their own where a list gave them.
    if (isSamePath) return page.isSiteLink ? { is: 'alias', of: owner } : null;
    if (isLongerSpelling(page.url, owner.url) && (page.isSiteLink || lastNameOf(owner.url) !== ''))
      return { is: 'alias', of: owner };
    if (isUsual || (page.was && pasts.size === 1 && owner.was)) return null;
    if (lastNameOf(page.url) === lastNameOf(owner.url) && !page.isSiteLink) return null;
    if (!page.isConfirmed) return { is: 'doubtful' };
    if (!page.inherits) return { is: 'alias', of: owner };
    return owner.fitsUrl && !page.fitsUrl ? { is: 'substitute', of: owner } : null;
  }

  const rulings = new Map<number, Ruling>();
  for (const page of [owner, ...others]) {
    const ruling = rulingOn(page);
    if (ruling) rulings.set(page.id, ruling);
  }
  // With nothing to say whose the content is, the first address may be the one that went wrong.
  const isOpen = [...rulings.values()].some(({ is }) => is === 'doubtful');
  if (isOpen && claimOf(owner) === 0 && !owner.isConfirmed) rulings.set(owner.id, { is: 'doubtful' });
  return rulings;
}

const CLAIM = { fitsUrl: 1, sameName: 2, sameContent: 4 };

/** How good the evidence is that the content is this page's own. */
const claimOf = ({ was, fitsUrl }: Holder): number =>
  (was?.isSame ? CLAIM.sameContent : 0) + (was?.isSameName ? CLAIM.sameName : 0) + (fitsUrl ? CLAIM.fitsUrl : 0);
