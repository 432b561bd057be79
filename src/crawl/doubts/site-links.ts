// A crawl by pattern has no lists. Before a page counts as gone from it, the page that had first led there is looked at again.
import { type EarlierPage, hadData } from '../../db/earlier.js';
import { pageAt, sharedWordings, traitsAt, type WorkingPage } from '../../db/working-pages.js';
import { listOf } from '../../model/page-type.js';
import { type DoubtParts, hasSaidItOnce, type Probe } from './parts.js';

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
    const { db, run } = store;
    const probes: Probe[] = [];
    let shared: ReadonlySet<number> | undefined;
    for (const { lost, was, finder } of this.#losses()) {
      if (hasSaidItOnce(finder)) recheck(finder);
      // A page with records is told from another by those. One that has only links is told by its words.
      if (hasSaidItOnce(finder) || finder.content !== null) continue;
      const wording = traitsAt(db, finder)?.wording;
      if (wording === undefined || wording === baseline.accepted?.traitsOf(was)?.wording) continue;
      shared ??= sharedWordings(db, run);
      const doubt = () => store.doubt(finder.id, ANOTHERS_WORDS);
      const wasNext = lost.state === 'done' && lost.type === finder.type && listOf(lost.url) === listOf(finder.url);
      if (shared.has(wording)) doubt();
      else if (wasNext && !this.#probed.has(finder.id) && store.wants(lost.url)) {
        this.#probed.add(finder.id);
        probes.push({
          pages: [{ ...finder, state: 'queued', key: lost.key, url: lost.url }],
          conclude: (visit) => visit?.outcome.reading?.traits.wording === wording && doubt(),
        });
      }
    }
    return probes;
  }

  /** Each page that the run has not found, with the page that had first led there: as it was, and as it is. */
  *#losses(): Generator<{ lost: EarlierPage; was: EarlierPage; finder: WorkingPage }> {
    const { store, baseline } = this.#parts;
    const { db, run, keyOf } = store;
    for (const lost of baseline.accepted?.missingFrom(run) ?? []) {
      if (!hadData(lost) || !lost.foundOn || lost.depth > 0) continue;
      for (const was of baseline.accepted?.pagesAt(keyOf(lost.foundOn)) ?? []) {
        const hadLink = was.links.some(([to, kind]) => to === lost.address && kind === 'site');
        const finder = hadLink && pageAt(db, run, was.key, was.type);
        if (finder && finder.state === 'done') yield { lost, was, finder };
      }
    }
  }
}
