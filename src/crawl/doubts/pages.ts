// Judges the pages that were read, now that all their like are known, and has each doubtful one asked for once more.
import { hadData } from '../../db/earlier.js';
import {
  aliasesOf,
  eachPage,
  hasOtherContent,
  isSiteLink,
  LANE,
  pageAt,
  pageNumbered,
  sameContentGroups,
  traitsAt,
  type WorkingPage,
} from '../../db/working-pages.js';
import { isWrong, kindOf } from '../../model/causes.js';
import { type Holder, ruleOnSameContent } from '../../verify/same-content.js';
import { mergeIntoCanonicals } from './canonicals.js';
import { type DoubtParts, MAX_RECHECKS } from './parts.js';

const UNLIKE = 'It does not look like the other pages of its type.';
/** One page with a new name may be a slip. Once so many have kept theirs on a second request, the site has renamed them. */
const MAX_RENAMED = 10;

export class PageDoubts {
  readonly #parts: DoubtParts;
  /** The pages that ended up to this turn have been compared with their like. */
  #judgedTo = -1;
  #renamed = 0;

  constructor(parts: DoubtParts) {
    this.#parts = parts;
  }

  /** Fails each page that is surely a substitute, merges those that are one, and asks for the rest again. */
  judge(): void {
    const { store } = this.#parts;
    if (store.turn === this.#judgedTo) return;
    this.#judgeLooks();
    this.#judgeRedirects();
    this.#judgeSameContent();
    mergeIntoCanonicals(this.#parts);
    this.#judgedTo = store.turn;
  }

  /** Asks again for each page whose bad news has come only once. `isWorthIt` lets a pilot ask for fewer. */
  recheckWrong(isWorthIt: (page: WorkingPage) => boolean): void {
    const { db, run } = this.#parts.store;
    for (const page of eachPage(db, run, 'unusual'))
      if (isUnconfirmed(page) && isWorthIt(page)) this.#parts.recheck(page);
  }

  /**
   * A page that redirects gives way to one that is on its way to the same address. Where that one has then failed, or ended
   * elsewhere, the page has to go all the way itself.
   */
  requeueLostAliases(): void {
    const { store } = this.#parts;
    const { db, run, keyOf } = store;
    const lost = aliasesOf(db, run).filter(({ target, url, state, finalKey }) => {
      const isThere = (state === 'done' || state === 'empty') && finalKey === keyOf(target);
      return keyOf(url) !== keyOf(target) && !isThere;
    });
    store.requeue(
      lost.map(({ id }) => id),
      'outdated',
    );
  }

  #judgeLooks(): void {
    const { store, baseline, inspector, recheck } = this.#parts;
    const doubtful: number[] = [];
    const check = (page: WorkingPage) => {
      const was = baseline.accepted?.page(page);
      if (page.traits === null || (was?.state === 'done' && was.traits === page.traits)) return null;
      const traits = traitsAt(store.db, page);
      const unlike = traits ? inspector.judge(page, traits, was) : null;
      const isRenamed = hadData(was) && was.name !== null && was.name !== page.name && was.digest !== page.digest;
      if (
        !unlike &&
        isRenamed &&
        baseline.isReadAlike &&
        page.rechecks === 0 &&
        traits?.items === 1 &&
        this.#renamed++ < MAX_RENAMED
      )
        recheck(page);
      return unlike;
    };
    // Twice, since the first page of a second layout is right only once the others of that layout have been seen.
    for (const page of eachPage(store.db, store.run, 'done'))
      if ((page.turn ?? -1) > this.#judgedTo && !page.isReused && check(page)) doubtful.push(page.id);
    for (const id of doubtful) {
      const page = pageNumbered(store.db, id);
      const unlike = check(page);
      if (unlike?.isSure) store.fail(page.id, unlike.cause, unlike.cause === 'notice' ? UNLIKE : null);
      else if (unlike && page.rechecks === 0) recheck(page);
    }
  }

  /** A page may have been read through a redirect before the run found its target, or saw others sent there too. */
  #judgeRedirects(): void {
    const { store, baseline } = this.#parts;
    const { db, run, keyOf } = store;
    const diversions = new Set<string>();
    for (const { cause, evidence } of eachPage(db, run, 'unusual'))
      if (cause === 'diverted') diversions.add(keyOf(evidence ?? ''));
    for (const page of eachPage(db, run, 'redirected')) {
      const finalKey = page.finalKey as string;
      const target = pageAt(db, run, finalKey, page.type);
      const was = baseline.accepted?.page(page);
      const isNew = page.isDiverted && hadData(was) && was.finalKey !== finalKey;
      if (isNew && (target?.state === 'done' || diversions.has(finalKey))) store.fail(page.id, 'diverted', finalKey);
      else if (target?.state === 'done') store.merge(page.id, target, 'redirect');
    }
  }

  #judgeSameContent(): void {
    const { store, baseline, recheck } = this.#parts;
    const { db, run } = store;
    const holderOf = (page: WorkingPage): Holder => {
      const was = baseline.accepted?.page(page);
      const wasAlias = (was ?? baseline.pilot?.page(page))?.cause === 'same-page';
      const content = hadData(was) && !wasAlias && baseline.isReadAlike ? was.content : null;
      return {
        id: page.id,
        url: page.url,
        isSiteLink: isSiteLink(db, page),
        inherits: Object.keys(page.inherited).length > 0,
        fitsUrl: traitsAt(db, page)?.fitsUrl ?? false,
        isConfirmed: page.rechecks > 0 || wasAlias || !this.#parts.mayAsk,
        was:
          content === null || !was
            ? undefined
            : { content, isSame: content === page.content, isSameName: was?.name === page.name },
      };
    };
    for (const pages of sameContentGroups(db, run)) {
      const rulings = ruleOnSameContent(pages.map(holderOf), !hasOtherContent(db, run, pages[0] as WorkingPage));
      for (const page of pages) {
        const ruling = rulings.get(page.id);
        if (ruling?.is === 'alias') store.merge(page.id, ruling.of, 'same-page');
        else if (ruling?.is === 'substitute') store.fail(page.id, 'other-page', ruling.of.url);
        else if (ruling?.is === 'notice') store.fail(page.id, 'notice', null);
        else if (ruling) recheck(page);
      }
    }
  }
}

/** An objection is never asked again. Neither is what the last accepted run met too, unless it is transient. */
function isUnconfirmed({ state, cause, earlierCause, rechecks, isDiverted, lane }: WorkingPage): boolean {
  if (state === 'queued' || lane === LANE.recheck || kindOf(cause) === 'objection' || cause === 'host-held')
    return false;
  if (kindOf(cause) === 'transient') return rechecks === 0;
  // A file has said what it is.
  if (cause === 'not-a-page') return false;
  const isBadNews = isWrong(cause) || cause === 'repeat' || (isDiverted && kindOf(cause) === 'unwanted');
  if (!isBadNews || cause === 'dead-link' || cause === 'range-end' || cause === earlierCause) return false;
  return rechecks < (cause === 'gone' ? MAX_RECHECKS : 1);
}
