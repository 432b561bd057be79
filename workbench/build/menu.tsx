import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Output } from '../api.js';

export type Offer = Output<'offers'>[number];

interface Props {
  readonly offers: readonly Offer[];
  readonly box: DOMRect;
  onPoint(offer: Offer): void;
  onChoose(offer: Offer): void;
}

const GAP = 8;

/** What a click may mean, beside the element that was clicked. */
export function Menu({ offers, box, onPoint, onChoose }: Props): JSX.Element {
  const menu = useRef<HTMLDivElement>(null);
  const items = () => [...(menu.current?.querySelectorAll('button') ?? [])];
  useLayoutEffect(() => {
    const { style, offsetWidth, offsetHeight, parentElement } = menu.current as HTMLElement;
    const { clientWidth, clientHeight } = parentElement as HTMLElement;
    const below = box.bottom + GAP;
    style.left = `${Math.max(Math.min(box.left, clientWidth - offsetWidth - GAP), GAP)}px`;
    style.top = `${Math.max(below + offsetHeight < clientHeight ? below : box.top - offsetHeight - GAP, GAP)}px`;
    items()[0]?.focus({ preventScroll: true });
  }, [offers, box]);

  function move(event: KeyboardEvent): void {
    if (event.key === 'Escape') menu.current?.parentElement?.querySelector('iframe')?.focus();
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const all = items();
    all.at((all.indexOf(event.target as HTMLButtonElement) + by) % all.length)?.focus();
  }
  return (
    <div class="menu" role="menu" aria-label="What to do with it" ref={menu} onKeyDown={move}>
      {offers.map((offer) => (
        <button
          key={offer.id}
          type="button"
          role="menuitem"
          onFocus={() => onPoint(offer)}
          onMouseMove={({ currentTarget }) => currentTarget.focus()}
          onClick={() => onChoose(offer)}
        >
          {offer.label}
        </button>
      ))}
    </div>
  );
}
