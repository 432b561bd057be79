import { appendEvent } from '../../db/journal.js';
import type { KeptPages } from '../../db/kept.js';
import { scaleFromFormat1 } from '../../db/migrations/format-1-runs.js';
import type { PageStore } from '../../db/page-store.js';
import { endRun, remember, runRow, summaryOf } from '../../db/runs.js';
import { recentSuspects } from '../../db/selections.js';
import { latenciesOf, recordCounts } from '../../db/totals.js';
import { longerLists } from '../../db/working-pages.js';
import { type HeldHost, type Pause, type RunSummary, requestedPages } from '../../model/run.js';
import type { Project } from '../../project/types.js';
import { counted } from '../../text/figures.js';
import { DRIFT_STEP, driftText, told } from '../../verify/drift-text.js';
import { qualityMisses } from '../../verify/quality.js';
import type { Baseline } from '../baseline.js';
import { fileNotes } from '../files/notes.js';
import { readingDigestOf } from '../fingerprint.js';
import type { Alarm } from '../health/alarms.js';
import type { HookRunner } from '../read/hooks.js';
import { scoreSignals } from '../refresh.js';
import { takeColumnsFromRecords } from './columns.js';
import { holdBackDoubles } from './doubles.js';
import { driftOf, fieldDigests } from './drift.js';
import { gapsOf, noteEndings, noteFirstSeen } from './gaps.js';
import { inheritFromAllParents } from './inherit.js';
import { notesOn, noteText } from './notes.js';
import { Carrier } from './unseen.js';

export interface Ending {
  readonly run: RunSummary;
  readonly pause: Pause | null;
}

export interface EndingParts {
  readonly project: Project;
  readonly store: PageStore;
  readonly kept: KeptPages;
  readonly hooks: HookRunner | null;
  readonly baseline: Baseline;
}

const MAX_DRIFTS_NAMED = 5;

/** Judges a pilot or run that has read all that it could. `stopped` are the hosts that it goes on without. */
export async function finish(parts: EndingParts, stopped: readonly [string, Alarm][]): Promise<Ending> {
  const { project, store, kept, hooks, baseline } = parts;
  const { db, run: id } = store;
  const { accepted, pilot } = baseline;
  const held = stopped.map(([host, { condition, message, url }]): HeldHost => ({ host, condition, message, url }));
  const carrier = accepted && new Carrier(store, project, accepted);
  const { gaps, scale } = await db.write(() => {
    const isRun = runRow(db, id).kind === 'run';
    if (held.length > 0) store.requeue(recentSuspects(db, id, project.pause.window, held), 'wrong');
    for (const each of held) {
      appendEvent(db, id, { type: 'host-stopped', ...each });
      if (isRun) store.failUnread(each.host);
    }
    const scale = scaleFromFormat1(db, id, accepted);
    if (!isRun) return { gaps: null, scale };
    const gaps = gapsOf(store, project, accepted, new Set(held.map(({ host }) => host)));
    noteEndings(store, new Set([...longerLists(db, id), ...gaps.lists.keys()]), gaps, accepted);
    noteFirstSeen(store, project, gaps, accepted);
    carrier?.carryPages(gaps);
    return { gaps, scale };
  });
  await inheritFromAllParents(store, kept, hooks);
  const drift = await driftOf(store, project, baseline, kept);

  const run = await db.write(() => {
    for (const list of longerLists(db, id)) holdBackDoubles(store, list, project.key, gaps?.hasShiftedLists ?? false);
    const losses = carrier?.carryRecords() ?? [];
    const signals = scoreSignals(store, project, baseline);
    takeColumnsFromRecords(store, project);
    remember(db, id, {
      readWith: readingDigestOf(project),
      fields: fieldDigests(project.graph),
      // Signals that have lied are trusted again once they have told of a change, and missed none.
      distrustsSignals: Boolean(signals?.missedUrl) || (accepted?.memory.distrustsSignals === true && !signals?.told),
      ...(!gaps && { latencies: latenciesOf(db, id) }),
    });
    return endRun(db, id, (summary) => {
      const { kind, totals } = summary;
      const last = accepted && summaryOf(db, accepted.row).totals;
      const measure = last && {
        ...last,
        records: scale(totals.records) ?? last.records,
        firstSeen: recordCounts(db, id).firstSeen,
      };
      const misses = qualityMisses(project, kind, totals, measure);
      const drifts = drift.faults.slice(0, MAX_DRIFTS_NAMED).map(told);
      const faults = [...misses, ...drifts.map(driftText), ...(drifts.length > 0 ? [DRIFT_STEP] : [])];
      const notes = [
        ...drift.warnings.map((text) => ({ text, isGap: true })),
        ...fileNotes(db, summary),
        ...notesOn(db, summary, { earlier: accepted ?? pilot, held, losses, signals: signals?.score }),
      ];
      remember(db, id, { verdict: { misses, drifts, notes } });
      const result = `${counted(totals.records, 'record')} from ${counted(requestedPages(totals.pages), 'page')}.`;
      const states = kind === 'pilot' ? (['passed', 'failed'] as const) : (['accepted', 'rejected'] as const);
      return {
        state: faults.length > 0 ? states[1] : states[0],
        reasons: [...(faults.length > 0 ? faults : [result]), ...notes.map(noteText)],
        warnings: drift.warnings,
        signals: signals?.score,
      };
    });
  });
  if (run.kind === 'run') await kept.dropCookies();
  return { run, pause: null };
}
