// domhandler's nodes, which decode their attributes and text when first asked. They take its prototypes without running
// its constructors, whose fields would hide the getters.
import { type ChildNode, Element, type ParentNode, Text } from 'domhandler';
import { attributesIn } from './syntax.js';

/** Turns a piece of the page's source into its characters. */
export type Decode = (source: string) => string;

export class LazyElement {
  readonly type: string;
  parent: ParentNode | null = null;
  prev: ChildNode | null = null;
  next: ChildNode | null = null;
  startIndex: number | null = null;
  children: ChildNode[] = [];
  readonly name: string;
  readonly namespace: string;
  /** The source of its attributes. */
  readonly markup: string;
  readonly #decode: Decode;
  #attribs: Record<string, string> | null = null;

  constructor(name: string, namespace: string, markup: string, decode: Decode) {
    this.type = name === 'script' || name === 'style' ? name : 'tag';
    this.name = name;
    this.namespace = namespace;
    this.markup = markup;
    this.#decode = decode;
  }

  get attribs(): Record<string, string> {
    this.#attribs ??= attributesIn(this.#decode(this.markup));
    return this.#attribs;
  }

  /** False only if `pattern` is nowhere in the attributes' source. See `mentioning`. */
  mayMatch(pattern: RegExp): boolean {
    return this.#attribs !== null || pattern.test(this.markup);
  }
}
Object.setPrototypeOf(LazyElement.prototype, Element.prototype);

export class LazyText {
  readonly type = 'text';
  parent: ParentNode | null = null;
  prev: ChildNode | null = null;
  next: ChildNode | null = null;
  #data: string;
  #decode: Decode | null;

  constructor(source: string, decode: Decode | null) {
    this.#data = source;
    this.#decode = decode;
  }

  get data(): string {
    if (this.#decode) this.data = this.#decode(this.#data);
    return this.#data;
  }

  set data(data: string) {
    this.#data = data;
    this.#decode = null;
  }
}
Object.setPrototypeOf(LazyText.prototype, Text.prototype);

/**
 * A test that spares reading most elements' attributes. It passes every element that has one of `words` in an attribute's
 * name or value, and a few more. The words are made of ASCII letters, digits, `_` and `-`.
 */
export function mentioning(...words: string[]): (element: Element) => boolean {
  // A character reference could spell a word.
  const pattern = new RegExp(`${words.join('|')}|&(?:#|lowbar|underbar|fjlig)`, 'i');
  return (element) => !(element instanceof LazyElement) || element.mayMatch(pattern);
}
