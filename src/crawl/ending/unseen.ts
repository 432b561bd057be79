// A record is removed only on evidence. What a run did not get to see is carried over from the last accepted one: it is
// never exported, but it is no change either, and it counts in the measure for the next run.
import { type EarlierPage, type EarlierRun, hadData } from '../../db/earlier.js';
import type { PageStore } from '../../db/page-store.js';
import { readRecords, storeRecords, type Unseen } from '../../db/records.js';
import { eachPage, isSiteLink, linksFrom, pageAt, pageNumbered, pagesOfList } from '../../db/working-pages.js';
import { hostOf } from '../../gate/host-budget.js';
import { listOf } from '../../model/page-type.js';
import { keyTextOf } from '../../model/rows.js';
import type { Project } from '../../project/types.js';
import { hashOf } from '../../text/hash.js';
import type { Gaps } from './gaps.js';

/** A page that was not read whole, and how many other pages' records went unseen behind it. */
export interface Loss {
  readonly url: string;
  readonly records: number;
}

interface Carried {
  /** The page in this run, and in the earlier one. */
  readonly id: number;
  readonly was: EarlierPage;
  /** The page that hid it, if that is another. */
  readonly behind: string | null;
  /** It was read, or is known to have gone. Only what it led to is unseen. */
  readonly isKnown: boolean;
}

export class Carrier {
  readonly #store: PageStore;
  readonly #project: Project;
  readonly #earlier: EarlierRun;
  readonly #now = Date.now();
  /** By the earlier page's number. */
  readonly #carried = new Map<number, Carried>();
  /** For each of this run's lists, the pages that it leads to. */
  readonly #linked = new Map<number, Set<number>>();

  constructor(store: PageStore, project: Project, earlier: EarlierRun) {
    this.#store = store;
    this.#project = project;
    this.#earlier = earlier;
  }

  /** Gives the run the earlier pages and links that lie behind its gaps. Call it before its pages inherit. */
  carryPages({ unknown, absent, trapped, lists, sitemapHosts }: Gaps): void {
    const { db } = this.#store;
    const earlier = this.#earlier;
    for (const page of unknown) {
      const was = earlier.page(page);
      if (!was) continue;
      if (page.state !== 'done' && hadData(was)) this.#store.keepLooks(page.id, was);
      this.#carry(was, page.url, false);
    }
    // A category that has gone is no evidence that its products have.
    for (const page of absent) {
      const was = earlier.page(page);
      if (was) this.#carry(was, page.url, true);
    }
    // Items shift between a list's pages, so with one page unknown any of them may be there.
    for (const [list, url] of lists) {
      const earlierLists = new Set(pagesOfList(db, list).flatMap((page) => earlier.page(page)?.list ?? []));
      for (const was of [...earlierLists].flatMap((address) => earlier.pagesOfList(address)))
        if (hadData(was)) this.#carry(was, url, false);
    }
    if (sitemapHosts === 'all' || sitemapHosts.size > 0) {
      const isHidden = ({ host, foundOn }: EarlierPage): boolean =>
        sitemapHosts === 'all' ||
        sitemapHosts.has(host) ||
        (foundOn !== null && sitemapHosts.has(hostOf(new URL(foundOn))));
      for (const was of earlier.each()) {
        const links = was.startLinks.filter(([, kind]) => kind === 'sitemap');
        for (const link of isHidden(was) ? links : []) if (this.#carryLink(0, was, link)) this.#carry(was, null, false);
      }
    }
    // A trap repeats other pages, so it hides only what was first found in it.
    for (const page of trapped) {
      const was = earlier.page(page) as EarlierPage;
      this.#store.keepLooks(page.id, was);
      this.#carry(was, page.url, false, (parent, child) => child.foundOn === parent.url);
    }
    this.#carryShiftedLinks(unknown);
  }

  /** A crawl by pattern knows no lists, but its pages at one path may be one, and then their links shift between them too. */
  #carryShiftedLinks(unknown: Gaps['unknown']): void {
    const { db, run } = this.#store;
    const nameOf = ({ host, type, url }: Pick<EarlierPage, 'host' | 'type' | 'url'>) =>
      `${host} ${type} ${listOf(url)}`;
    // One that has never been read may be the page that its list has grown by.
    const followsItsLike = ({ id, host, url, foundOn }: Gaps['unknown'][number]): boolean =>
      foundOn !== null &&
      hostOf(new URL(foundOn)) === host &&
      listOf(foundOn) === listOf(url) &&
      isSiteLink(db, pageNumbered(db, id));
    const hubs = unknown.filter(
      (page) => this.#earlier.page(page)?.links.some(([, kind]) => kind === 'site') || followsItsLike(page),
    );
    const hiders = new Map(hubs.map((hub) => [nameOf(hub), hub.url]));
    for (const page of hiders.size > 0 ? eachPage(db, run, 'done') : []) {
      const hider = hiders.get(nameOf(page));
      const was = hider && this.#earlier.page(page);
      if (was) this.#carry(was, hider, true);
    }
  }

  /** Gives the carried pages their earlier records, but for those that the run has seen elsewhere. Gives the greatest loss first. */
  carryRecords(): Loss[] {
    if (this.#carried.size === 0) return [];
    const { db, run } = this.#store;
    const { key } = this.#project;
    const identities = (ids: readonly number[], fetchedAt: number | null): readonly number[] =>
      key.length > 0 ? readRecords(db, ids, fetchedAt).map((record) => hashOf(keyTextOf(record, key))) : ids;
    const seen = new Set<number>();
    for (const page of eachPage(db, run, 'done'))
      for (const identity of identities(page.records, page.fetchedAt)) seen.add(identity);

    const losses = new Map<string, number>();
    for (const { id, was, behind, isKnown } of this.#carried.values()) {
      if (isKnown) continue;
      // Their page's time of fetch is no longer theirs, so it is written into them.
      const written = storeRecords(db, readRecords(db, was.records, was.fetchedAt), null);
      const all = [
        ...written.map((record): Unseen => [record, this.#now]),
        ...was.unseen.filter(([, since]) => this.#isRecent(since)),
      ];
      const known = identities(
        all.map(([record], at) => (key.length > 0 ? record : (was.records[at] ?? record))),
        null,
      );
      const unseen = all.filter((_, at) => !seen.has(known[at] as number));
      this.#store.addUnseenRecords(id, unseen);
      if (behind && unseen.length > 0) losses.set(behind, (losses.get(behind) ?? 0) + unseen.length);
    }
    return [...losses].map(([url, records]) => ({ url, records })).sort((a, b) => b.records - a.records);
  }

  /** What has gone unseen for `maxAge` counts as gone, or it would be carried for ever. */
  #isRecent(since: number): boolean {
    return this.#now - since < this.#project.maxAgeMs;
  }

  /** Carries a page, and all that only it led to. */
  #carry(
    first: EarlierPage,
    cause: string | null,
    isKnown: boolean,
    hides = (_parent: EarlierPage, _child: EarlierPage) => true,
  ): void {
    const pages = [first];
    for (const was of pages) {
      if (this.#carried.has(was.id) || (!hadData(was) && was.links.length === 0)) continue;
      const { id } = this.#counterpartOf(was);
      const isOwn = was === first && was.url === cause;
      this.#carried.set(was.id, { id, was, behind: isOwn ? null : cause, isKnown: was === first && isKnown });
      for (const link of was.links) {
        const child = this.#earlier.atAddress(link[0]);
        if (child && hides(was, child) && this.#carryLink(id, child, link)) pages.push(child);
      }
    }
  }

  /** True where the page at its end is one that this run never found. */
  #carryLink(parent: number, child: EarlierPage, [, kind, passes, unseenSince]: EarlierPage['links'][number]): boolean {
    const since = unseenSince || this.#now;
    if (!this.#isRecent(since) || (!hadData(child) && child.cause !== 'redirect')) return false;
    const { id, isUnseen } = this.#counterpartOf(child);
    // A list that still leads there has said for itself what it passes on.
    if (!this.#isLinked(parent, id)) this.#store.link(parent, id, { passes, kind }, since);
    return isUnseen;
  }

  #isLinked(parent: number, child: number): boolean {
    const { db } = this.#store;
    const list = parent === 0 ? 0 : pageNumbered(db, parent).list;
    const linked = this.#linked.get(list) ?? this.#ledToBy(list);
    this.#linked.set(list, linked);
    return linked.has(child);
  }

  /** A page that has failed has lost its links, so the pages of its list that lay behind it lead nowhere either. */
  #ledToBy(list: number): Set<number> {
    const { db, run } = this.#store;
    const pages = list === 0 ? [] : pagesOfList(db, list);
    const inList = new Set(pages.map(({ id }) => id));
    // A range with a last number starts from each of its pages.
    const reached = new Set([list, ...pages.flatMap(({ id, parent }) => (parent === null ? id : []))]);
    const linked = new Set<number>();
    for (const id of reached) {
      for (const { child } of linksFrom(db, run, id).filter(({ unseenSince }) => !unseenSince)) {
        linked.add(child);
        if (inList.has(child)) reached.add(child);
      }
    }
    return linked;
  }

  #counterpartOf(was: EarlierPage): { readonly id: number; readonly isUnseen: boolean } {
    const store = this.#store;
    const page = pageAt(store.db, store.run, was.key, was.type);
    if (page) return { id: page.id, isUnseen: page.state === 'unseen' };
    const head = was.list === was.address ? undefined : this.#earlier.atAddress(was.list);
    const id = store.addUnseenPage(was, (head && pageAt(store.db, store.run, head.key, head.type)?.list) ?? null);
    store.keepLooks(id, was);
    return { id, isUnseen: true };
  }
}
