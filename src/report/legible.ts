/** A word or phrase in a URL, in letters beyond ASCII. */
const ESCAPED = /((?:%[89a-f][\da-f])+(?:(?:[-_+]|%20)(?:%[89a-f][\da-f])+)*)/i;
const LEGIBLE = /^(?:(?!\p{Default_Ignorable_Code_Point})[\p{L}\p{M}\p{N} _+-]|\u200C)+$/u;

function decode(escaped: string): string {
  try {
    return decodeURIComponent(escaped);
  } catch {
    return '';
  }
}

/** Text in parts, with the words of its URLs decoded. Only letters are, so that none can pass for another URL's punctuation. */
export const legibleParts = <Word>(text: string, show: (word: string, escaped: string) => Word): (string | Word)[] =>
  text.split(ESCAPED).map((part, index) => {
    const decoded = index % 2 === 1 ? decode(part) : '';
    return LEGIBLE.test(decoded) ? show(decoded, part) : part;
  });
