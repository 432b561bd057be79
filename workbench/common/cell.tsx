import type { JSX } from 'preact';
import type { Value } from '../../src/extract/graph.js';
import { textOf } from './words.js';

const MAX_SHOWN = 300;

export function Cell({ value, was }: { value: Value | undefined; was?: Value | undefined }): JSX.Element {
  const text = textOf(value).slice(0, MAX_SHOWN);
  return (
    <td class={typeof value === 'number' ? 'number' : undefined} title={text.length > 30 ? text : undefined}>
      {was !== undefined && <del>{textOf(was).slice(0, MAX_SHOWN) || 'empty'}</del>}
      {text || <span class="blank">empty</span>}
    </td>
  );
}
