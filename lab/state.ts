import { normalisePattern } from '../src/robots/normalise.js';
import { readSource } from '../src/robots/source.js';

export const VIEWS = { readers: 'Readers', diff: 'Diff', agents: 'Who may fetch' } as const;
export type View = keyof typeof VIEWS;

/** All that a link holds. */
export interface LabState {
  readonly robots: string;
  /** In base64, a file that is not UTF-8, until it is edited: readers differ on its very bytes. */
  readonly saved: string | null;
  readonly agent: string;
  readonly urls: string;
  /** What a search found for the file's other agents. */
  readonly others: readonly Question[];
  /** The diff's other version, or null while that is the file itself. */
  readonly earlier: string | null;
  /** Whether the user supplied `earlier`, which then stays when another file comes. */
  readonly earlierIsOwn: boolean;
  readonly view: View;
}

export interface Question {
  readonly agent: string;
  readonly url: string;
}

export type RobotsFile = Pick<LabState, 'robots' | 'saved'>;

/** A whole file has come, by paste, from disk or from the command. Later edits are compared with it. */
export const withFile = (state: LabState, file: RobotsFile): LabState => ({
  ...state,
  ...file,
  others: [],
  earlier: state.earlierIsOwn ? state.earlier : null,
});

export const withEdit = (state: LabState, robots: string): LabState => ({
  ...state,
  robots,
  saved: null,
  earlier: state.earlier ?? state.robots,
});

export const agreeOn = (keys: readonly (keyof LabState)[], a: LabState, b: LabState): boolean =>
  keys.every((key) => a[key] === b[key]);

export const toBase64 = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
export const fromBase64 = (text: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));

export const fileOf = ({ robots, saved }: RobotsFile): string | Uint8Array<ArrayBuffer> =>
  saved === null ? robots : fromBase64(saved);

/** A file's bytes as text to edit. A byte that is not UTF-8 shows as its escape, which the standard reads alike. */
export function opened(bytes: Uint8Array): RobotsFile {
  const { text, encoding, hasByteOrderMark } = readSource(bytes);
  if (encoding === 'utf-8') return { robots: (hasByteOrderMark ? '\uFEFF' : '') + text, saved: null };
  const robots = encoding === 'octets' ? text.replace(/[\x80-\xff]/g, (byte) => normalisePattern(byte, true)) : text;
  return { robots, saved: toBase64(bytes) };
}

export const MAX_URLS = 200;

export function urlsOf(text: string): string[] {
  return [...new Set(text.split(/[\r\n]/).map((line) => line.trim()))].filter(Boolean);
}
