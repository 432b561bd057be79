import { precedentsOf } from '../db/reviews.js';
import { pauseOf } from '../job/status.js';
import type { Review } from '../model/review.js';
import { isPassing, type RunSummary } from '../model/run.js';
import type { Project } from '../project/types.js';
import { probeConcerns } from '../review/access.js';

/** The pause that awaits the owner, as passing trouble does not. A run's pause outlasts any pilot made since. */
export async function pausedRun(project: Project, runs: readonly RunSummary[]): Promise<RunSummary | undefined> {
  for (const run of [runs.findLast(({ kind }) => kind === 'run'), runs.at(-1)]) {
    const pause = await pauseOf(project, run);
    if (pause && !isPassing(pause.condition)) return run;
  }
  return undefined;
}

/** The latest review, if the site turned its probe away. That awaits the owner as a pause does: the next would probe again. */
export async function refusedReview(project: Project): Promise<Review | undefined> {
  const { latest } = await precedentsOf(project);
  if (!latest || latest.outcome === 'proceed') return undefined;
  const answered = latest.layers.access.probes.filter(({ met }) => met !== 'paused');
  return probeConcerns(project, answered).length > 0 ? latest : undefined;
}

/** Whether work was cut short: a run, or the recheck or pilot of a slot begun at `begunAt`. */
export function isCutShort(runs: readonly RunSummary[], begunAt: number | null): boolean {
  if (runs.findLast(({ kind }) => kind === 'run')?.state === 'interrupted') return true;
  if (begunAt === null) return false;
  return !runs.some(
    ({ state, endedAt }) => endedAt && Date.parse(endedAt) >= begunAt && state !== 'passed' && state !== 'interrupted',
  );
}
