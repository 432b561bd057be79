// Decides how far a new robots.txt is believed. A stricter one is at once, and a looser one only when it is confirmed.
import { parseRobots } from '../robots/parse.js';
import { timeText } from './refusal.js';
import { fingerprintOf, flawIn, mayBeFault, namesRobotsFile } from './robots-answer.js';
import {
  type Copy,
  DAY_MS,
  type Doubt,
  type Flaw,
  type RobotsEntry,
  type RobotsFile,
  sha256Of,
} from './robots-entry.js';
import { dropsSitemap, isLooser, stricterOf } from './strictness.js';

/** What the gate goes by for one origin. Without a doubt, both files are the site's last answer. */
export interface Belief {
  readonly inForce: RobotsFile;
  /** The last answer that was believed as it came. A file that is only its beginning has been cut short. */
  readonly known: RobotsFile;
  readonly doubt: Doubt | undefined;
}

export interface Judgement extends Belief {
  /** Whether one more request may settle the matter. */
  readonly asksAgain: boolean;
}

/** `before` is null at the first sight of an origin. */
export function judgeAnswer(before: Belief | null, copy: Copy, bytes: Uint8Array, token: string): Judgement {
  const { url, status, sha256, retrievedAt: now } = copy;
  const file = { url, status, sha256, retrievedAt: now, bytes };
  const believed = { inForce: file, known: file, doubt: undefined };
  if (before && !before.doubt && before.inForce.sha256 === sha256) return { ...believed, asksAgain: false };

  const flaw = flawIn(copy, bytes, before?.known);
  const answer = fingerprintOf(copy, bytes);
  const isRepeat =
    before !== null && answer === (before.doubt?.answer ?? fingerprintOf(before.inForce, before.inForce.bytes));
  if (isRepeat && !before.doubt) return { ...believed, asksAgain: false };
  const since = isRepeat && before.doubt ? before.doubt.since : now;
  // A refusal says nothing of what is allowed, however long it lasts.
  const isDue = isRepeat && flaw !== 'refused' && now - since >= DAY_MS;
  const isConfirmed = isRepeat && (flaw === null || (isDue && before.doubt?.isDue === true));
  const inForce = before && !isConfirmed ? heldInForce(before, file, flaw, token) : null;
  if (!before || !inForce) return { ...believed, asksAgain: !isRepeat && mayBeFault(copy, bytes, flaw) };
  // To repeat a request that was refused would be to test the block.
  const asksAgain = isDue || (!isRepeat && flaw !== 'refused');
  return { inForce, known: before.known, doubt: { answer, flaw, since, ...(isDue && { isDue }) }, asksAgain };
}

/** The file to go by while `file` is unconfirmed, or null if believing it loses nothing. */
function heldInForce({ inForce }: Belief, file: RobotsFile, flaw: Flaw | null, token: string): RobotsFile | null {
  const [old, now] = [parseRobots(inForce.bytes), parseRobots(file.bytes)];
  const loses = isLooser(old, now, token) || (flaw !== null && dropsSitemap(old, now));
  const adds = isLooser(now, old, token);
  // A cut file may be stricter, as `Disallow: /` is when cut from `Disallow: /cart`. It applies, but it is not believed.
  if (!loses) return flaw === 'cut' && adds ? file : flaw === 'cut' && old.groups.length > 0 ? inForce : null;
  if (!adds) return inForce;
  const bytes = stricterOf(old, now, token);
  return { ...inForce, sha256: sha256Of(bytes), retrievedAt: file.retrievedAt, bytes };
}

/**
 * A robots.txt that suddenly redirects to a page which it disallowed is more likely out of order than moved. So for a few
 * days that page is not asked for, and after them the redirect is followed, as RFC 9309 has it.
 */
export function mayHoldRobots(
  target: URL,
  origin: string,
  { belief, entry, now }: { readonly belief: Belief | null; readonly entry: RobotsEntry; readonly now: number },
  token: string,
): boolean {
  if (!belief || target.origin !== origin || target.href === belief.inForce.url || namesRobotsFile(target)) return true;
  return (
    now - (entry.failure?.since ?? now) > 3 * DAY_MS ||
    parseRobots(belief.inForce.bytes).forAgent(token).isAllowed(target)
  );
}

/** What is wrong with an answer, to follow its subject. */
export function flawText(flaw: Flaw | null, status: number): string {
  if (flaw === 'missing' || flaw === 'refused') return `now answers ${status}`;
  if (flaw === null) return 'now allows more than it did';
  return { page: 'is now a web page', 'no-rules': 'now holds no rules', cut: 'looks cut short' }[flaw];
}

/** Says that the known rules stay, and what would end that. */
export function doubtText(origin: string, status: number, { flaw, since }: Doubt, personsStep: string): string {
  const start = `${origin}/robots.txt ${flawText(flaw, status)}, so mayfetch still keeps to the rules that it knew`;
  if (flaw === null) return `${start}, until a second request confirms the change.`;
  const lapse = flaw === 'refused' ? '' : ` The same answer after ${timeText(since + DAY_MS)} ends that.`;
  return `${start}.${lapse} If you know that the site meant it, ${personsStep}.`;
}
