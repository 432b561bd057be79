import { type Element, isText } from 'domhandler';
import { isElement } from './walk.js';

const UNSEEN = new Set(['script', 'style', 'template', 'noscript', 'iframe']);
const BLOCKS = new Set(
  `address article aside blockquote caption dd details div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6
  header hr legend li main nav ol option p pre section summary table td th tr ul`.split(/\s+/),
);

export const isBlock = ({ name }: Element): boolean => BLOCKS.has(name);

/**
 * An element's text as a reader sees it, or null if it has none. With `forNumber`, digits that only look adjacent once
 * the markup is gone, as in `19<sup>99</sup>`, are put on separate lines.
 */
export function textOf(element: Element, forNumber = false): string | null {
  if (element.name === 'pre') return rawTextOf(element).trim() || null;
  const text = gather(element, (data) => data.replace(/\s+/g, ' '), forNumber ? '\n' : ' ', forNumber ? '\0' : '');
  const tidy = text.replace(/[\u00ad\u200b]/g, '').replace(/ {2,}/g, ' ');
  return (
    (forNumber ? tidy.replace(/(?<=\d)\0+(?=\d)/g, '\n') : tidy)
      .replaceAll('\0', '')
      .replace(/ ?\n ?/g, '\n')
      .trim() || null
  );
}

/** With its white space as written, and `gap` around each block. */
export const rawTextOf = (element: Element, gap = '\n'): string => gather(element, (text) => text, gap, '');

function gather(parent: Element, spaced: (data: string) => string, blockGap: string, inlineGap: string): string {
  let all = '';
  for (const node of parent.children) {
    if (isText(node)) all += spaced(node.data);
    else if (!isElement(node) || UNSEEN.has(node.name)) continue;
    else if (node.name === 'br') all += '\n';
    else {
      const edge = BLOCKS.has(node.name) ? blockGap : inlineGap;
      all += edge + gather(node, spaced, blockGap, inlineGap) + edge;
    }
  }
  return all;
}
