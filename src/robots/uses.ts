import type { UsagePreference } from './types.js';

export type Uses = UsagePreference['uses'];

/** A comma, or a key with any value. A word that is followed by `=` is the next key, and no value. */
const ITEM = /,|([^\s,;=]+)(?:\s*=\s*("[^"]*"|[^\s,;=]+(?![^\s,;]|\s+=)))?/g;

function parseUses(list: string, counts: (answer: boolean | string, followsComma: boolean) => boolean): Uses | null {
  const uses = new Map<string, boolean | string>();
  let followsComma = true;
  for (const [, key, value] of list.matchAll(ITEM)) {
    if (key && value) {
      const answer = /^(?:y|yes|n|no)$/i.test(value) ? /^y/i.test(value) : value;
      if (counts(answer, followsComma)) uses.set(key.toLowerCase(), answer);
    }
    followsComma = !key;
  }
  return uses.size > 0 ? Object.freeze(Object.fromEntries(uses)) : null;
}

/** Sites separate its pairs by commas, semicolons or blanks. */
export const parseContentSignal = (list: string): Uses | null => parseUses(list, () => true);

/**
 * A dictionary of RFC 9651, in which `;` starts a parameter and not the next pair. So a parameter grants nothing, but
 * one that refuses was surely meant as a pair.
 */
export const parseContentUsage = (list: string): Uses | null =>
  parseUses(list, (answer, followsComma) => followsComma || answer === false);
