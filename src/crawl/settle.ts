import { type Heir, heirAfter, rewriteRecords, traceHeritage } from '../db/heritage.js';
import type { KeptPages } from '../db/kept.js';
import type { PageQueue } from '../db/queue.js';
import { failPage } from '../db/suspects.js';
import { inherit, withoutLesser } from '../model/rows.js';
import type { HookPage } from '../project/types.js';
import { HookFailure, type HookRunner, unkeptPage } from './read/hooks.js';

/** Gives each page one row for each distinct thing that it inherits, now that all its parents are known. */
export async function settleRecords(queue: PageQueue, kept: KeptPages, hooks: HookRunner | null): Promise<void> {
  const { db, run } = queue;
  await db.write(() => traceHeritage(db, run));
  for (let after = 0; ; ) {
    const heir = await db.read(() => heirAfter(db, run, after));
    if (!heir) return;
    after = heir.id;
    const fresh = withoutLesser(
      heir.heritages.filter(({ isOld }) => !isOld),
      ({ row }) => row,
    );
    const old = withoutLesser(heir.heritages, ({ row }) => row).filter(({ isOld }) => isOld);
    const page = hooks && (await pageAgain(heir, kept, hooks));

    const records: [string, boolean][] = [];
    const written = new Set<string>();
    try {
      for (const { row, isOld } of [...fresh, ...old]) {
        const merged = inherit(row, heir.rows);
        const rows = hooks && page ? await hooks.records(merged, page) : merged;
        // A page may hold one row twice, but two ways to it do not make one row two.
        const texts = rows.map((record) => JSON.stringify(record)).filter((text) => !written.has(text));
        for (const text of texts) {
          records.push([text, isOld]);
          written.add(text);
        }
      }
      await db.write(() => rewriteRecords(db, run, heir, records));
    } catch (error) {
      if (!(error instanceof HookFailure)) throw error;
      await db.write(() => failPage(queue, heir.id, 'hook-failed', error.message));
    }
  }
}

async function pageAgain({ key, url, type, fetchedAt }: Heir, kept: KeptPages, hooks: HookRunner): Promise<HookPage> {
  const [latest] = await kept.copiesOf(key);
  const copy = latest && (await kept.packedOf({ ...latest, head: { ...latest.head, fetchedAt } }));
  return copy ? hooks.pageOf(copy, type) : unkeptPage({ url, type, fetchedAt: new Date(fetchedAt) });
}
