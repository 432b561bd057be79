import { Comparison } from '../../src/readers/compare/comparison.js';
import { findWitnesses, MAX_RULE_TRIALS } from '../../src/readers/compare/search.js';
import { fileOf, type LabState, MAX_URLS, type Question } from '../state.js';
import { type Coverage, groupsKey, visitAgents } from './agents.js';

export interface Found extends Coverage {
  /** The typed agent's token, and what was found for it. */
  readonly agent: string;
  readonly urls: readonly string[];
  readonly others: readonly Question[];
  /** False where only some rules were tried. */
  readonly complete: boolean;
}

/** A URL for each way in which each group splits the readers. */
export function searchForAll(state: LabState): Found {
  const typed = new Comparison(fileOf(state), state.agent);
  const { agent: token } = typed.rules;
  const waysByGroups = new Map<string, Set<string>>();
  const found: Question[] = [];
  let complete = true;

  const coverage = visitAgents(token, typed.robots.groups, (agent, agentCount) => {
    const comparison = agent === token ? typed : new Comparison(typed.file, agent);
    const key = groupsKey(comparison.rules);
    const ways = waysByGroups.get(key) ?? new Set();
    waysByGroups.set(key, ways);
    // The other agents share one search's worth of work.
    const search = findWitnesses(comparison, MAX_RULE_TRIALS / (agent === token ? 1 : agentCount), ways);
    complete &&= search.complete;
    found.push(...search.splits.map(({ url }) => ({ agent, url })));
    return found.length < MAX_URLS;
  });
  return {
    ...coverage,
    agent: token,
    urls: found.filter(({ agent }) => agent === token).map(({ url }) => url),
    others: found.filter(({ agent }) => agent !== token).slice(0, MAX_URLS),
    complete,
  };
}
