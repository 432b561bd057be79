import type { Element } from 'domhandler';

const NAMING = /^(?:class|id|itemprop|role|data-(?:test|qa|auto|cy|e2e|hook|ui|component|price-type)[\w-]*)$/;

const known = new WeakMap<Element, string>();

/** What a page's authors call an element, as words in lower case: `oldPrice__value` is `old-price-value`. */
export function namesOf(element: Element): string {
  let names = known.get(element);
  if (names === undefined) {
    names = element.name.includes('-') ? element.name : '';
    for (const name in element.attribs) if (NAMING.test(name)) names += ` ${element.attribs[name]}`;
    names = names
      .replace(/([a-z])(?=[A-Z])/g, '$1-')
      .replace(/[-_]+/g, '-')
      .toLowerCase();
    known.set(element, names);
  }
  return names;
}

/** The element and its ancestors, innermost first. */
export function lineageOf(element: Element | null): Element[] {
  const lineage: Element[] = [];
  for (let at = element; at?.attribs; at = at.parent as Element | null) lineage.push(at);
  return lineage;
}

export const contains = (outer: Element, inner: Element | null | undefined): boolean =>
  lineageOf(inner ?? null).includes(outer);

/** A pattern for any of the alternatives, which are parted by `|` or a line break, as whole words where a script has them. */
export function anyOf(alternatives: string): string {
  const letter = '[a-zß-öø-ɏͰ-ԯ]';
  const edge = `(?:(?<!${letter})|(?!${letter}))`;
  return `${edge}(?:${alternatives.trim().replace(/\s*\n\s*/g, '|')})${edge}`;
}

/** Finds any of the alternatives as whole words, in text that is in lower case. */
export const wording = (alternatives: string): RegExp => new RegExp(anyOf(alternatives));
