import type { JSX } from 'preact';
import type { Split } from '../../src/readers/compare/comparison.js';

export interface Cell {
  readonly agent: string;
  readonly url: string;
  readonly reader?: string;
}

interface Props {
  readonly heading: string;
  readonly allowed: boolean | null;
  readonly kind?: Split['kind'] | undefined;
  readonly chosen: boolean;
  onChoose(): void;
}

export const agentName = (token: string): string => (token === '*' ? '* (anyone else)' : token);

export const verdictOf = (allowed: boolean | null): string =>
  allowed === null ? 'throws' : allowed ? 'allowed' : 'blocked';

const STEPS: Readonly<Record<string, readonly [number, number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function moveByArrow(event: KeyboardEvent): void {
  const step = STEPS[event.key];
  const cell = (event.currentTarget as HTMLElement).closest('td');
  const row = cell?.closest('tr');
  if (!step || !cell || !row) return;
  event.preventDefault();
  const next = row
    .closest('table')
    ?.rows[row.rowIndex + step[0]]?.cells[cell.cellIndex + step[1]]?.querySelector('button');
  next?.focus();
  next?.click();
}

export function VerdictCell({ heading, allowed, kind, chosen, onChoose }: Props): JSX.Element {
  return (
    <td data-heading={heading}>
      <button
        type="button"
        class={`verdict ${verdictOf(allowed)} ${kind ?? ''}`}
        aria-pressed={chosen}
        onClick={onChoose}
        onKeyDown={moveByArrow}
      >
        {verdictOf(allowed)}
        {kind && kind !== 'throws' && <small> {kind}</small>}
      </button>
    </td>
  );
}
