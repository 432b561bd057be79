import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Cell } from './verdict.js';

const GAP_PX = 20;

/**
 * A table and its `.why` panel. Once a cell is chosen, the panel stays in sight and the cell is scrolled clear of it.
 * Nothing may move on a pointer's focus, which comes between its press and its release.
 */
export function Explained({ cell, children }: { cell: Cell | null; children: ComponentChildren }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);

  function uncover(selector: string): void {
    const button = host.current?.querySelector<HTMLElement>(selector);
    if (!button) return;
    const panel = host.current?.querySelector<HTMLElement>('.pinned > .why');
    button.style.scrollMarginBottom = `${(panel?.offsetHeight ?? 0) + GAP_PX}px`;
    button.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }

  useLayoutEffect(() => {
    if (cell) uncover('td [aria-pressed=true]');
  }, [cell]);

  return (
    <div ref={host} class={cell ? 'pinned' : ''} onFocusIn={() => uncover('td :focus-visible')}>
      {children}
    </div>
  );
}
