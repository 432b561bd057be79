import type { BeforeSend } from '../gate/fetch.js';
import { crawlerIdentity } from '../gate/identity.js';
import type { Gate } from '../gate/types.js';
import { PLACEHOLDER_CONTACT } from './placeholders.js';
import type { Project } from './types.js';

/** The gate through which all of a project's requests go. */
export async function openProjectGate(
  { agent, rate, store }: Pick<Project, 'agent' | 'rate' | 'store'>,
  beforeSend?: BeforeSend,
): Promise<Gate> {
  const { openGateAs } = await import('../gate/open.js');
  const { intervalMs, concurrency } = rate;
  // The placeholder is nobody's address. A review reads robots.txt without it, and lets nothing else go ahead.
  const identity = crawlerIdentity(agent.token, agent.contact === PLACEHOLDER_CONTACT ? undefined : agent.contact);
  return openGateAs(identity, { intervalMs, concurrency, store: store ?? undefined }, beforeSend);
}
