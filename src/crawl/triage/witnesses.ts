import { pageIn, rightPages } from '../../db/pages.js';
import type { PageQueue } from '../../db/queue.js';
import { nextToProbe } from '../../db/suspects.js';
import type { QueuedPage } from '../../model/page.js';
import type { Project } from '../../project/types.js';

const WITNESSES = 2;

/** Chooses the pages of one host that are asked for to learn how it is. Call its methods inside a read. */
export class Witnesses {
  readonly #queue: PageQueue;
  readonly #types: Project['graph']['pages'];
  readonly #host: string;
  readonly #earlierRuns: readonly number[];

  constructor(queue: PageQueue, { graph }: Project, host: string, earlierRuns: readonly number[]) {
    this.#queue = queue;
    this.#types = graph.pages;
    this.#host = host;
    this.#earlierRuns = earlierRuns;
  }

  /** Pages of a type that were good, with another record than `unlike`: this run's latest, then an earlier run's. */
  ofType(
    type: string,
    { unlike = '', orAnyType = false }: { unlike?: string | undefined; orAnyType?: boolean },
  ): QueuedPage[] {
    const { db, run } = this.#queue;
    const isUnread = ({ key }: QueuedPage): boolean => (pageIn(db, run, key, type)?.state ?? 'queued') === 'queued';
    const all = [
      ...rightPages(db, run, this.#host, type, unlike),
      ...this.#earlierRuns.flatMap((id) => rightPages(db, id, this.#host, type, unlike).filter(isUnread)),
      ...(orAnyType ? rightPages(db, run, this.#host, null) : []),
    ].filter((page) => this.#isWanted(page));
    return [...new Map(all.map((page) => [page.key, page])).values()].slice(0, WITNESSES);
  }

  /** A page whose answer shows whether the host is up. They take turns, since any one of them may always fail. */
  probe(type: string, turn: number): QueuedPage | undefined {
    const [good] = this.ofType(type, {});
    const waiting = nextToProbe(this.#queue, this.#host, good ? turn >> 1 : turn).filter((page) =>
      this.#isWanted(page),
    );
    return (turn % 2 === 0 && good) || waiting[0] || good || this.ofType(type, { orAnyType: true })[0];
  }

  #isWanted({ type, url }: QueuedPage): boolean {
    return Object.hasOwn(this.#types, type) && this.#queue.wants(url);
  }
}
