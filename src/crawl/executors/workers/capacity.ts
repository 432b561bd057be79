import { hostOf } from '../../../gate/host-budget.js';
import type { Gate } from '../../../gate/types.js';

interface HostLoad {
  pages: number;
  /** Infinity while it waits for another request to end. */
  waitsUntil: number;
}

/** Whether a worker may take another page. Those whose host is keeping them waiting do not count. */
export class Capacity {
  readonly #hosts = new Map<string, HostLoad>();
  readonly #concurrency: number;
  #wake = (): void => {};

  constructor(concurrency: number) {
    this.#concurrency = concurrency;
  }

  async room(): Promise<void> {
    while (this.#atWork() >= this.#concurrency) {
      await new Promise<void>((wake) => {
        this.#wake = wake;
      });
    }
  }

  watch(gate: Gate): void {
    gate.on('wait', ({ host, until }) => {
      const load = this.#hosts.get(host);
      if (load) load.waitsUntil = until?.getTime() ?? Number.POSITIVE_INFINITY;
      this.#wake();
    });
    gate.on('request', ({ url }) => {
      const load = this.#hosts.get(hostOf(new URL(url)));
      if (load?.waitsUntil === Number.POSITIVE_INFINITY) load.waitsUntil = 0;
    });
  }

  async holding<Result>(url: string, work: () => Promise<Result>): Promise<Result> {
    const host = hostOf(new URL(url));
    const load = this.#hosts.get(host) ?? { pages: 0, waitsUntil: 0 };
    this.#hosts.set(host, load);
    load.pages++;
    try {
      return await work();
    } finally {
      if (--load.pages === 0) this.#hosts.delete(host);
      this.#wake();
    }
  }

  #atWork(): number {
    const now = Date.now();
    let count = 0;
    for (const { pages, waitsUntil } of this.#hosts.values()) if (waitsUntil <= now) count += pages;
    return count;
  }
}
