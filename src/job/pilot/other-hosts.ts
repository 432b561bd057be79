import { notedHosts } from '../../db/pages.js';
import { latestRun } from '../../db/runs.js';
import { type Database, readRuns } from '../../db/schema.js';
import type { Project } from '../../project/types.js';
import { fingerprintOf } from '../session.js';

/** The hosts outside the scope that the pilot met, if it passed and still vouches for the project. */
export function pilotHosts(db: Database, project: Project): string[] {
  const pilot = latestRun(db, 'pilot');
  if (pilot?.state !== 'passed' || pilot.fingerprint !== fingerprintOf(project)) return [];
  return notedHosts(db, pilot.id, 'otherHosts').map(({ host }) => host);
}

/** What a review puts to the owner: the pilot's hosts, and any that the latest run's bad pages went without. */
export async function neededHosts(project: Project): Promise<string[]> {
  if (project.driver === 'fast') return [];
  return readRuns(project, [], (db) => {
    const run = latestRun(db, 'run');
    const missed = run?.fingerprint === fingerprintOf(project) ? notedHosts(db, run.id, 'missedHosts') : [];
    return [...new Set([...pilotHosts(db, project), ...missed.map(({ host }) => host)])];
  });
}
