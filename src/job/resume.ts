// Starts a pilot or run, or takes up an unfinished run again.

import { fingerprintOf, selectorsDigestOf } from '../crawl/fingerprint.js';
import { appendEvent, journalOf } from '../db/journal.js';
import { PageStore } from '../db/page-store.js';
import { type RunRow, setKeying, startRun } from '../db/runs.js';
import type { Database } from '../db/schema.js';
import { disputedPages, recentSuspects, substitutesInLists, transientFailures } from '../db/selections.js';
import { eachPage } from '../db/working-pages.js';
import { columnsOf, requiredFields } from '../extract/columns.js';
import { keyingOf, keyOfAddress } from '../model/identity.js';
import type { RunKind } from '../model/run.js';
import type { Project } from '../project/types.js';
import { refusedUrlsOf, type Site } from '../review/sites.js';
import type { Session } from './session.js';

/** A resumed run that was read with other starts or selectors is read again. */
export async function openPageStore(
  { project, db, kept, sites = [] }: Session & { readonly sites?: readonly Site[] },
  run: { readonly kind: RunKind; readonly reviewId: number; readonly replayOf?: number },
  resumed?: RunRow,
): Promise<PageStore> {
  const { graph, scope, pause } = project;
  const [fingerprint, selectors] = [fingerprintOf(project), selectorsDigestOf(project)];
  const hasChanged = resumed && resumed.fingerprint !== fingerprint && resumed.selectors !== selectors;
  const columns = [...new Set([...columnsOf(graph), ...(resumed && !hasChanged ? JSON.parse(resumed.columns) : [])])];
  const required = Object.fromEntries(Object.entries(graph.pages).map(([name, type]) => [name, requiredFields(type)]));
  // What was read before a new layout paused the run is in the old one, which the new selectors would not fit.
  if (hasChanged && (await db.read(() => wasPausedByLayout(db, resumed.id)))) await kept.disown(resumed.id);
  return db.write(() => {
    const id = startRun(db, { ...run, fingerprint, selectors, columns, required }, resumed);
    const store = new PageStore(db, id, scope);
    const hasNewKeys = setKeying(db, id, keyingOf(scope));
    if (!resumed) return store;
    store.dropUnseen();
    if (hasChanged) {
      store.forget();
      appendEvent(db, id, { type: 'selectors-changed' });
    }
    if (hasNewKeys) rekey(store, project);
    store.requeue(nowWanted(store), 'wanted');
    if (project.use) store.requeue(judgedForUse(store, refusedUrlsOf(project, sites)), 'wanted');
    // A killed run had no chance to do this.
    store.requeue(recentSuspects(db, id, pause.window), 'wrong');
    store.requeue(transientFailures(db, id), 'wrong');
    store.requeue(substitutesInLists(db, id), 'wrong');
    store.requeue(disputedPages(db, id), 'outdated');
    store.forgetTries();
    return store;
  });
}

const wasPausedByLayout = (db: Database, run: number): boolean =>
  journalOf(db, run)
    .findLast((entry) => entry.type === 'paused')
    ?.advice?.remedies.includes('repair') ?? false;

/** The pages that were skipped under a narrower scope. */
function nowWanted(store: PageStore): number[] {
  const ids: number[] = [];
  for (const { id, state, cause, url, evidence: target } of eachPage(store.db, store.run, 'unusual'))
    if (state === 'skipped' && (cause === 'out-of-scope' || cause === 'excluded') && store.wants(target ?? url))
      ids.push(id);
  return ids;
}

/** The pages that were refused, which the site may have let go since, and those that were read before it refused them. */
function judgedForUse({ db, run }: PageStore, isRefused: (url: string) => boolean): number[] {
  const ids: number[] = [];
  for (const { id, state, cause, url, finalKey } of eachPage(db, run, 'all'))
    if (cause === 'use-refused' || (state === 'done' && (isRefused(url) || isRefused(finalKey ?? url)))) ids.push(id);
  return ids;
}

/** What were two pages when the run found them may be one today. The first that was read then stands for both. */
function rekey(store: PageStore, project: Project): void {
  const { db, run } = store;
  const keyOf = keyOfAddress(project);
  for (const { id, url, finalKey, cause } of eachPage(db, run, 'all'))
    if (cause !== 'too-long') store.rekey(id, keyOf(url), keyOf(finalKey ?? url));
  const holders = new Map<string, { id: number; url: string }>();
  for (const state of ['done', 'queued']) {
    for (const page of eachPage(db, run, 'all')) {
      if (page.state !== state) continue;
      const name = `${page.type} ${page.finalKey ?? page.key}`;
      const holder = holders.get(name);
      if (holder) store.merge(page.id, holder, 'redirect');
      else holders.set(name, { id: page.id, url: page.url });
    }
  }
}
