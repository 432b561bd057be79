import { MAX_ROBOTS_BYTES, octetsOf } from '../../robots/source.js';
import { absolute } from '../emulation.js';

/** A rule that every reader takes for one, and none cuts or widens, as some do for `//` and for index pages. */
const PLAIN_RULE = /^(?:Disallow|Allow): ?(?!.*(?:\/\/|index\.htm))\/[\w./~*?=&$-]{0,2000}$/;
/** Text that no reader escapes. It starts with no hex digit, which could match the end of an escape. */
const LITERALS = /[G-Zg-z_./~-][\w./~-]*/g;

export interface Excerpt {
  readonly file: Uint8Array;
  /** The whole file's number for each of its lines. */
  readonly lineNumbers: readonly number[];
}

/**
 * A file without the rules that no reader could match to any of these URLs, so that each need not parse them all. The
 * first of a run of plain rules stays, so groups begin and end as they did. Null where most of the file would stay.
 */
export function excerptFor(urls: readonly string[], file: string | Uint8Array): Excerpt | null {
  const bytes = typeof file === 'string' ? new TextEncoder().encode(file) : file;
  if (bytes.length > MAX_ROBOTS_BYTES) return null;
  const lines = octetsOf(bytes).split(/\r\n?|\n/);
  const seen = urls.flatMap(spellingsOf).join('\n');
  const kept: string[] = [];
  const lineNumbers: number[] = [];
  let followsRule = false;
  lines.forEach((line, index) => {
    const isPlain = PLAIN_RULE.test(line);
    const literals = isPlain && followsRule ? line.slice(line.indexOf('/')).match(LITERALS) : null;
    followsRule = isPlain;
    if (literals?.some((literal) => !seen.includes(literal))) return;
    kept.push(line);
    lineNumbers.push(index + 1);
  });
  if (kept.length > lines.length / 2) return null;
  return { file: Uint8Array.from(kept.join('\n'), (octet) => octet.charCodeAt(0)), lineNumbers };
}

/** As written and as sent, decoded, and without the tabs and line ends that Python drops. */
function spellingsOf(url: string): string[] {
  return [...new Set([url, new URL(absolute(url)).href])].map((text) =>
    text
      .replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
      .replace(/[\t\r\n]/g, ''),
  );
}
