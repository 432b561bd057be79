import type { PageQueue } from '../db/queue.js';
import type { QueuedPage } from '../model/page.js';

/** Chooses the next page. `take` is called inside a read. */
export interface Frontier {
  /** Undefined where none may start just now. `roomOn` says how many pages a host may have under way. */
  take(roomOn: (host: string) => number): QueuedPage | undefined;
  finish(page: QueuedPage): void;
}

interface Lane {
  readonly underWay: Set<number>;
  next: QueuedPage[];
  /** The last page that was looked at. */
  after: number;
}

const LOOK_AHEAD = 16;

/** Each host's pages in the order they were found, the hosts in turn, so that a slow one holds up no other. */
export function everyPage(queue: PageQueue): Frontier {
  const lanes = new Map<string, Lane>();
  function nextOn(host: string, lane: Lane): QueuedPage | undefined {
    if (queue.rewound.delete(host)) Object.assign(lane, { next: [], after: 0 });
    while (lane.next.length === 0) {
      const found = queue.queuedOn(host, lane.after, LOOK_AHEAD);
      if (found.length === 0) return undefined;
      lane.after = found.at(-1)?.id as number;
      lane.next = found.filter(({ id }) => !lane.underWay.has(id));
    }
    return lane.next.shift();
  }
  return {
    take(roomOn) {
      for (const host of queue.stirred) {
        queue.stirred.delete(host);
        const lane = lanes.get(host) ?? { underWay: new Set(), next: [], after: 0 };
        lanes.set(host, lane);
        const page = lane.underWay.size < roomOn(host) ? nextOn(host, lane) : undefined;
        if (!page) continue;
        lane.underWay.add(page.id);
        queue.stirred.add(host);
        return page;
      }
      return undefined;
    },
    finish({ id, host }) {
      lanes.get(host)?.underWay.delete(id);
      queue.stirred.add(host);
    },
  };
}
