// A crawl by pattern has no lists. Before a page counts as gone from it, the page that had first led there is looked at again.
import { type EarlierPage, hadData } from '../../db/earlier.js';
import { linksFrom, pageAt, pageNumbered, sharedWordings, traitsAt, type WorkingPage } from '../../db/working-pages.js';
import { listOf } from '../../model/page-type.js';
import { type DoubtParts, hasSaidItOnce, type Probe } from './parts.js';
import { holeAfter, holeAt } from './skips.js';

const ANOTHERS_WORDS = 'It has lost links, and now says just what another page does.';

export class SiteLinkDoubts {
  readonly #parts: DoubtParts;
  readonly #probed = new Set<number>();

  constructor(parts: DoubtParts) {
    this.#parts = parts;
  }

  /** Queues what has to be asked again, and gives the probes that are due. */
  review(): Probe[] {
    const { store, baseline, recheck } = this.#parts;
    const { db, run, keyOf } = store;
    const probes: Probe[] = [];
    let shared: ReadonlySet<number> | undefined;
    for (const { lost, was, finder } of this.#losses()) {
      if (hasSaidItOnce(finder)) recheck(finder);
      // A page with records is told from another by those. One that has only links is told by its words.
      if (hasSaidItOnce(finder) || finder.content !== null) continue;
      const wording = traitsAt(db, finder)?.wording;
      const hole = holeAfter(was);
      if (wording === undefined || (wording === baseline.accepted?.traitsOf(was)?.wording && !hole)) continue;
      shared ??= sharedWordings(db, run);
      const wasNext = lost.state === 'done' && lost.type === finder.type && listOf(lost.url) === listOf(finder.url);
      const url = wasNext ? lost.url : hole;
      if (shared.has(wording)) store.doubt(finder.id, ANOTHERS_WORDS);
      else if (url && !this.#probed.has(finder.id) && store.wants(url) && !pageAt(db, run, keyOf(url), finder.type)) {
        this.#probed.add(finder.id);
        // Many sites show their last page for any later number too, so only a hole before the end keeps the doubt alive.
        const doubt = this.#leadsOn(finder) ? holeAt(url) : ANOTHERS_WORDS;
        probes.push({
          pages: [{ ...finder, state: 'queued', key: keyOf(url), url }],
          conclude: (visit) => visit?.outcome.reading?.traits.wording === wording && store.doubt(finder.id, doubt),
        });
      }
    }
    return probes;
  }

  /** Whether a page is the one that led the run to a later page of its list. */
  #leadsOn({ id, url }: WorkingPage): boolean {
    const { db, run } = this.#parts.store;
    return linksFrom(db, run, id).some(
      (link) => listOf(link.url) === listOf(url) && pageNumbered(db, link.child).parent === id,
    );
  }

  /** Each page that the run is no longer led to, with the page that had first led there: as it was, and as it is. */
  *#losses(): Generator<{ lost: EarlierPage; was: EarlierPage; finder: WorkingPage }> {
    const { store, baseline } = this.#parts;
    const { db, run, keyOf } = store;
    for (const lost of baseline.accepted?.unlinkedIn(run) ?? []) {
      if (!hadData(lost) || !lost.foundOn || lost.depth > 0) continue;
      for (const was of baseline.accepted?.pagesAt(keyOf(lost.foundOn)) ?? []) {
        const hadLink = was.links.some(([to, kind]) => to === lost.address && kind === 'site');
        const finder = hadLink && pageAt(db, run, was.key, was.type);
        if (finder && finder.state === 'done') yield { lost, was, finder };
      }
    }
  }
}
