import { Refusal } from '../gate/refusal.js';
import type { Gate, SiteRules } from '../gate/types.js';
import type { UnreadOrigin } from '../model/review.js';
import type { HeldHost } from '../model/run.js';
import type { Project } from '../project/types.js';

/** An origin's robots.txt, or why there is none to go by. */
export type Site = SiteRules | (UnreadOrigin & { readonly retryAt?: number | undefined });

export const RELEASE_STEP = 'It is not asked again until you run mayfetch review --accept.';

export const isRead = (site: Site): site is SiteRules => 'rules' in site;

export async function siteOf(gate: Gate, origin: string, init?: Parameters<Gate['robots']>[1]): Promise<Site> {
  try {
    return await gate.robots(origin, init);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { origin, file: null, code: error.code, problem: error.message, retryAt: error.retryAt?.getTime() };
  }
}

/** Asks each origin afresh, since a review never rests on a cached file. One whose host has objected is not asked. */
export function revalidatedSites(
  { scope }: Project,
  gate: Gate,
  objections: readonly HeldHost[],
  signal: AbortSignal | undefined,
): Promise<Site[]> {
  const messages = new Map(objections.map(({ host, message }) => [host, message]));
  return Promise.all(
    scope.origins.map((origin) => {
      const message = messages.get(new URL(origin).host);
      if (message !== undefined) return { origin, file: null, code: 'OBJECTED', problem: `${message} ${RELEASE_STEP}` };
      return siteOf(gate, origin, { revalidate: true, signal: signal ?? null });
    }),
  );
}
