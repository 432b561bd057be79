import { EXAMPLES } from './examples.js';
import { fromFragment } from './link.js';
import { fromBase64, type LabState, opened } from './state.js';

export interface Opening {
  readonly state: LabState;
  readonly notice: string | null;
}

/** What the link holds; failing that the file that `mayfetch lab` put in the page; failing that an example. */
export async function openingState(): Promise<Opening> {
  const { state } = EXAMPLES[0];
  const linked = location.hash.length > 1 ? await fromFragment(location.hash) : null;
  if (linked !== null && typeof linked !== 'string') return { state: { ...state, ...linked }, notice: null };

  const preload = document.querySelector<HTMLMetaElement>('meta[name=mayfetch-preload]')?.content;
  if (!preload) return { state, notice: linked };
  const { file, agent, urls, notes } = JSON.parse(decodeURIComponent(preload));
  return { state: { ...state, ...opened(fromBase64(file)), agent, urls }, notice: linked ?? (notes || null) };
}
