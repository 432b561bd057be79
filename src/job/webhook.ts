import { forgetTold, noteTold, wasTold } from '../db/between-runs.js';
import { journalOf } from '../db/journal.js';
import { MayfetchError } from '../errors.js';
import { describeFailure } from '../gate/network-failure.js';
import { postToOwner } from '../gate/post-to-owner.js';
import type { Review } from '../model/review.js';
import type { Pause, RunSummary } from '../model/run.js';
import type { Project } from '../project/types.js';
import { exportChanges } from './changes.js';
import type { Session } from './session.js';

const TIMEOUT_MS = 10_000;

interface News {
  readonly event: string;
  readonly summary: string;
  readonly run: RunSummary | null;
  readonly pause: Pause | null;
  /** Those that the run went on without. */
  readonly heldHosts?: readonly string[];
  /** Null where there is no key, or no run to compare with. */
  readonly changes?: Readonly<Record<'added' | 'changed' | 'removed' | 'unseen', number>> | null;
}

/** These give why the call failed, without the URL, which is often a secret. */
export async function tellOfRun(session: Session, run: RunSummary, pause: Pause | null): Promise<string | null> {
  const { project, db } = session;
  const { state } = run;
  if (project.webhook === null || state === 'passed' || state === 'interrupted') return null;
  const heldHosts = (await db.read(() => journalOf(db, run.id))).flatMap((entry) =>
    entry.type === 'host-stopped' ? entry.host : [],
  );
  const troubles = heldHosts.map((host) => `held ${host}`);
  const news = {
    summary: `${run.kind} ${run.id} ${state}. ${run.reasons.join(' ')}`,
    run,
    pause,
    ...(heldHosts.length > 0 && { heldHosts }),
  };
  if (state !== 'accepted')
    return tellOnce(session, [`${state} ${pause?.condition ?? ''}`, ...troubles], { event: state, ...news });

  await db.write(() => forgetTold(db, troubles));
  const failure = await tellOnce(session, troubles, { event: 'host-held', ...news });
  return project.webhookOnAccepted
    ? call(project, { event: state, ...news, changes: await changeCounts(project, run) })
    : failure;
}

export const tellOfReview = async (session: Session, { id, outcome, reasons }: Review): Promise<string | null> =>
  tellOnce(session, [`review ${outcome}`], {
    event: 'not-cleared',
    summary: `review ${id} says ${outcome}. ${reasons.join(' ')}`,
    run: null,
    pause: null,
  });

/** A person hears of each trouble when it starts, and not again until a run has been accepted without it. */
async function tellOnce({ project, db }: Session, troubles: readonly string[], news: News): Promise<string | null> {
  if (project.webhook === null || (await db.read(() => troubles.every((trouble) => wasTold(db, trouble))))) return null;
  const failure = await call(project, news);
  if (failure === null) await db.write(() => noteTold(db, troubles));
  return failure;
}

async function changeCounts(
  project: Project,
  { id, totals }: RunSummary,
): Promise<NonNullable<News['changes']> | null> {
  const counts = { added: 0, changed: 0, removed: 0, unseen: totals.unseen ?? 0 };
  try {
    for await (const { change } of exportChanges(project, { run: id })) counts[change]++;
    return counts;
  } catch (error) {
    if (error instanceof MayfetchError) return null;
    throw error;
  }
}

async function call({ webhook, name, owner }: Project, { summary, event, ...news }: News): Promise<string | null> {
  // `text` is what chat services show. Escaped, a site's words cannot make a mention or a link there.
  const text = `${name}: ${summary}`.replace(/[<>&]/g, (sign) => `&${{ '<': 'lt', '>': 'gt' }[sign] ?? 'amp'};`);
  try {
    const status = await postToOwner(
      webhook as string,
      JSON.stringify({ version: 1, event, project: name, owner, text, ...news }),
      TIMEOUT_MS,
    );
    return status < 300 ? null : `The webhook answered ${status}.`;
  } catch (error) {
    return `The webhook was not reached: ${describeFailure(error)}.`;
  }
}
