import { hostOf } from '../gate/host-budget.js';
import type { Gate } from '../gate/types.js';

/** What became of the requests for one host. */
export interface HostTally {
  /** With resends, and without the gate's own requests for robots.txt. */
  sent: number;
  /** By code. */
  readonly refused: Map<string, number>;
  readonly failed: Map<string, number>;
  /** Left by their client before an answer came. */
  abandoned: number;
  /** The time for which some request waited on the host's gap or pause. */
  waitedMs: number;
  waitsUntil: number;
}

export class Tally {
  readonly #hosts = new Map<string, HostTally>();

  constructor(gate: Gate) {
    gate.on('request', ({ url, kind }) => {
      if (kind === 'page') this.of(hostOf(new URL(url))).sent++;
    });
    gate.on('wait', ({ host, until }) => {
      const tally = this.#hosts.get(host);
      if (!tally || !until || until.getTime() <= tally.waitsUntil) return;
      tally.waitedMs += Math.max(0, until.getTime() - Math.max(Date.now(), tally.waitsUntil));
      tally.waitsUntil = until.getTime();
    });
  }

  of(host: string): HostTally {
    let tally = this.#hosts.get(host);
    if (!tally) {
      tally = { sent: 0, refused: new Map(), failed: new Map(), abandoned: 0, waitedMs: 0, waitsUntil: 0 };
      this.#hosts.set(host, tally);
    }
    return tally;
  }

  /** As of now, so without the rest of a wait that was cut short. */
  hosts(): [host: string, tally: HostTally][] {
    return [...this.#hosts].map(([host, tally]) => [
      host,
      { ...tally, waitedMs: Math.max(0, tally.waitedMs - Math.max(0, tally.waitsUntil - Date.now())) },
    ]);
  }
}
