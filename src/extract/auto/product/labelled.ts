import type { Element } from 'domhandler';
import type { Stage } from './stage.js';

/** A value, and the element that shows it, if one does. */
export interface Found {
  readonly value: string;
  readonly element: Element | null;
}

export interface Match extends Found {
  readonly element: Element;
  readonly index: number;
}

/** The product's own text that the pattern's group matches, in view first and then nearest to the heading. */
export function matchesOn(stage: Stage, pattern: RegExp): Match[] {
  const { view } = stage;
  const remoteness = ({ element, index }: Match) => stage.distanceOf(index) + (stage.hides(element) ? 2000 : 0);
  return [...view.lower.matchAll(pattern)]
    .map(({ 0: whole, 1: part = whole, index }) => {
      const start = index + whole.lastIndexOf(part);
      const end = start + part.length;
      return { value: view.text.slice(start, end), element: view.elementAt(start, end), index };
    })
    .filter(({ element }) => stage.owns(element))
    .map((match) => ({ match, remoteness: remoteness(match) }))
    .sort((a, b) => a.remoteness - b.remoteness)
    .map(({ match }) => match);
}
