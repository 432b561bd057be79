import type { AnyNode, Element, ParentNode } from 'domhandler';

export function isElement(node: AnyNode): node is Element {
  // Not by `nodeType`, which domhandler gives a doctype too.
  const { type } = node;
  return type === 'tag' || type === 'script' || type === 'style';
}

/** Visits the elements below `parent` in document order until `visit` returns true, and tells whether it did. */
export function eachElement(parent: ParentNode, visit: (element: Element) => unknown): boolean {
  const { children } = parent;
  for (let at = 0; at < children.length; at++) {
    const child = children[at] as AnyNode;
    if (isElement(child) && (visit(child) === true || eachElement(child, visit))) return true;
  }
  return false;
}

export function childElements(parent: ParentNode, ...names: string[]): Element[] {
  return parent.children.filter(isElement).filter((child) => names.length === 0 || names.includes(child.name));
}
