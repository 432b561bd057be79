import { hostOf } from '../../../gate/host-budget.js';
import type { Gate } from '../../../gate/types.js';

interface HostLoad {
  pages: number;
  /** Infinity while it waits for another request to end. */
  waitsUntil: number;
}

/** Counts the pages whose host is keeping them waiting, and tells of each change. */
export class WaitingPages {
  readonly #hosts = new Map<string, HostLoad>();
  readonly #onChange: (count: number) => void;

  constructor(onChange: (count: number) => void) {
    this.#onChange = onChange;
  }

  watch(gate: Gate): void {
    gate.on('wait', ({ host, until }) => {
      const load = this.#hosts.get(host);
      if (load) load.waitsUntil = until?.getTime() ?? Number.POSITIVE_INFINITY;
      this.#count();
    });
    gate.on('request', ({ url }) => {
      const load = this.#hosts.get(hostOf(new URL(url)));
      if (load?.waitsUntil === Number.POSITIVE_INFINITY) load.waitsUntil = 0;
    });
  }

  async during<Result>(url: string, work: () => Promise<Result>): Promise<Result> {
    const host = hostOf(new URL(url));
    const load = this.#hosts.get(host) ?? { pages: 0, waitsUntil: 0 };
    this.#hosts.set(host, load);
    load.pages++;
    this.#count();
    try {
      return await work();
    } finally {
      if (--load.pages === 0) this.#hosts.delete(host);
      this.#count();
    }
  }

  #count(): void {
    const now = Date.now();
    let count = 0;
    for (const { pages, waitsUntil } of this.#hosts.values()) if (waitsUntil > now) count += pages;
    this.#onChange(count);
  }
}
