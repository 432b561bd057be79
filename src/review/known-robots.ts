import type { KeptPages } from '../db/kept.js';
import { lastReadOrigins, robotsFileOf } from '../db/reviews.js';
import { type RobotsFile, sha256Of } from '../gate/robots-entry.js';
import { isMadeHere } from '../gate/strictness.js';
import type { RecallRobots } from '../gate/types.js';
import type { Project } from '../project/types.js';

/**
 * Tells a gate what the project last knew of each robots.txt, for when its store is in memory or has been pruned. The
 * review log has the file of the last review. The kept pages have a later one, if the site changed it during a run.
 */
export function knownRobots(project: Pick<Project, 'dataFolder'>, kept?: KeptPages): RecallRobots {
  let reviewed: ReturnType<typeof lastReadOrigins> | undefined;
  return async (origin) => {
    reviewed ??= lastReadOrigins(project);
    const last = (await reviewed).get(origin);
    const latest = (await kept?.robotsOf(origin)) ?? (last && (await robotsFileOf(project, last.file.sha256)));
    if (!latest) return null;

    const { url = `${origin}/robots.txt`, status = 200, retrievedAt = 0 } = last?.file ?? {};
    const isReviewed = last?.file.sha256 === sha256Of(latest);
    const fileOf = (bytes: Uint8Array): RobotsFile => ({
      url,
      status: isReviewed ? status : 200,
      sha256: sha256Of(bytes),
      retrievedAt: new Date(retrievedAt).getTime(),
      bytes,
    });
    const inForce = fileOf(latest);
    // The stricter of two files was never the site's answer, and its true file would look like a part of it.
    if (!last || !(isReviewed ? last.doubt : isMadeHere(latest))) return { inForce, known: inForce, doubt: undefined };
    const knownBytes = await robotsFileOf(project, last.doubt?.known ?? last.file.sha256);
    const doubt = isReviewed ? last.doubt : undefined;
    return {
      inForce,
      known: knownBytes ? fileOf(knownBytes) : inForce,
      doubt: doubt && { answer: doubt.answer, flaw: doubt.flaw, since: doubt.since },
    };
  };
}
