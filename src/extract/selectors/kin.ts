import type { Element, ParentNode } from 'domhandler';
import { childElements, isElement } from '../walk.js';

/** The element and those around it, innermost first, short of `scope`. */
export function lineOf(element: Element, scope: ParentNode | null = null): Element[] {
  const line: Element[] = [];
  for (let at: ParentNode | null = element; at && at !== scope && isElement(at); at = at.parent) line.push(at);
  return line;
}

export function contains(outer: ParentNode, inner: Element): boolean {
  for (let at: ParentNode | null = inner; at; at = at.parent) if (at === outer) return true;
  return false;
}

/** The children of its parent that have its tag, itself among them. */
export function namesakesOf(element: Element): Element[] {
  return element.parent ? childElements(element.parent, element.name) : [element];
}
