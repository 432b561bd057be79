import { EntryTable } from './entry-table.js';
import { unavailable } from './failures.js';
import { MachineClock } from './machine-clock.js';
import type { Change, Store, Write } from './types.js';

export function openMemoryStore(): Store {
  const clock = new MachineClock();
  let table: EntryTable<Write<unknown>> | undefined = new EntryTable();

  function open(): EntryTable<Write<unknown>> {
    if (!table) throw unavailable('The memory store', 'is closed. Open it again.');
    return table;
  }

  function load<State>(key: string): { state: State | undefined; now: number } {
    const now = clock.now();
    return { state: open().get(key, clock.unstepped(now))?.state as State | undefined, now };
  }

  return {
    clock,
    async update<State, Result>(key: string, change: Change<State, Result>) {
      const { state, now } = load<State>(key);
      const { result, write } = change(state, now);
      if (write === null) open().delete(key);
      if (write) open().set(key, write, clock.unstepped(now));
      return result;
    },
    read: async <State>(key: string) => load<State>(key),
    async *entries<State>(prefix: string) {
      for (const key of open().keys()) {
        const state = key.startsWith(prefix) ? load<State>(key).state : undefined;
        if (state !== undefined) yield [key, state] as const;
      }
    },
    async close() {
      table = undefined;
    },
  };
}
