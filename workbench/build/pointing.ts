// Which element of a drawn page the mouse or the arrow keys are on.
import type { Picture } from './draw.js';

const showsValue = (element: Element): boolean =>
  element.localName === 'img' ||
  [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.textContent?.trim());

function isOver(element: Element, x: number, y: number): boolean {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x >= left && x <= right && y >= top && y <= bottom;
}

/** Calls `onPick` for a click or Enter. Nothing else that the page offers can be used. Returns a function that stops. */
export function watchPointing(
  { document, spots }: Picture,
  onPick: (spot: number, element: Element) => void,
): () => void {
  const stop = new AbortController();
  let pointed: Element | undefined;
  function point(element: Element | undefined): void {
    pointed?.removeAttribute('data-mayfetch-pointed');
    pointed = element;
    pointed?.setAttribute('data-mayfetch-pointed', '');
  }
  /** A card's link is often stretched over all of it, so what is seen may lie below. */
  function under({ clientX: x, clientY: y }: MouseEvent): Element | undefined {
    const stack = document
      .elementsFromPoint(x, y)
      .filter((each) => spots.has(each) && !each.matches('html, body, details'));
    const [top] = stack;
    return (
      stack.find((each) => showsValue(each) && isOver(each, x, y) && (each === top || !each.contains(top ?? null))) ??
      top
    );
  }
  const pick = () => pointed && onPick(spots.get(pointed) as number, pointed);
  function step(by: number): void {
    const stops = [...document.querySelectorAll('body *')].filter(
      (each) => each === pointed || (spots.has(each) && showsValue(each) && each.getClientRects().length > 0),
    );
    point(stops.at(pointed ? (stops.indexOf(pointed) + by) % stops.length : 0));
    pointed?.scrollIntoView({ block: 'nearest' });
  }
  const keys: Record<string, () => void> = {
    ArrowDown: () => step(1),
    ArrowRight: () => step(1),
    ArrowUp: () => step(-1),
    ArrowLeft: () => step(-1),
    Enter: pick,
  };

  const options = { capture: true, signal: stop.signal };
  document.addEventListener('mousemove', (event) => point(under(event)), options);
  document.documentElement.addEventListener('mouseleave', () => point(undefined), { signal: stop.signal });
  document.addEventListener(
    'click',
    (event) => {
      if (!(event.target as Element).closest('summary')) event.preventDefault();
      point(under(event));
      pick();
    },
    options,
  );
  document.addEventListener(
    'keydown',
    (event) => {
      if (Object.hasOwn(keys, event.key)) event.preventDefault();
      // Undo and Escape are the workbench's.
      (keys[event.key] ?? (() => dispatchEvent(new KeyboardEvent('keydown', event))))();
    },
    options,
  );
  return () => {
    point(undefined);
    stop.abort();
  };
}
