import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import type { Input, Name, Output } from '../src/workbench/calls.js';

export type { Input, Output };

/** Tells the page `gone` and `back` as the server stops and starts answering, and `changed` after the user has done something. */
export const news = new EventTarget();
const tell = (type: string) => news.dispatchEvent(new Event(type));

export async function call<N extends Name>(name: N, input: Input<N>): Promise<Output<N>> {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(input) };
  const response = await fetch(`api/${name}`, request).catch(() => null);
  // A workbench that was started again has another secret.
  if (!response || response.status === 403) {
    tell('gone');
    throw new Error('The workbench is not answering.');
  }
  tell('back');
  const { value, error } = await response.json();
  if (!response.ok) throw new Error(error);
  return value;
}

export function useNews(type: string, listener: () => void): void {
  useEffect(() => {
    news.addEventListener(type, listener);
    return () => news.removeEventListener(type, listener);
  }, [type, listener]);
}

export interface Answer<Value> {
  /** The last that came, even while a newer one is on its way. */
  readonly value: Value | undefined;
  readonly error: string | null;
  readonly isLoading: boolean;
  reload(): void;
}

/** Asks again when the input or `basis` changes and, with `everyMs`, at that pace and after each action. */
export function useAnswer<N extends Name>(
  name: N,
  input: Input<N> | null,
  { basis, everyMs }: { basis?: unknown; everyMs?: number } = {},
): Answer<Output<N>> {
  const key = JSON.stringify([input, basis]);
  const [state, setState] = useState<{ key?: string; value?: Output<N>; error: string | null }>({ error: null });
  const [turn, setTurn] = useState(0);
  const reload = useCallback(() => setTurn((last) => last + 1), []);
  useNews(everyMs ? 'changed' : '', reload);
  useEffect(() => {
    if (input === null) return;
    let isWanted = true;
    let timer: ReturnType<typeof setTimeout>;
    call(name, input)
      .then(
        (value) => isWanted && setState({ key, value, error: null }),
        ({ message }: Error) => isWanted && setState((last) => ({ ...last, key, error: message })),
      )
      .then(() => {
        if (isWanted && everyMs) timer = setTimeout(reload, everyMs);
      });
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key, turn]);
  const isLoading = input !== null && state.key !== key;
  return { value: state.value, error: isLoading ? null : state.error, isLoading, reload };
}

export interface Actor {
  readonly isBusy: boolean;
  readonly error: string | null;
  /** Gives null where it failed. */
  act<N extends Name>(name: N, input: Input<N>): Promise<Output<N> | null>;
  dismiss(): void;
}

/** Actions are sent in the order in which they were made. */
export function useActor(): Actor {
  const [waiting, setWaiting] = useState(0);
  const [error, setError] = useState<string | null>(null);
  const last = useRef<Promise<unknown>>(Promise.resolve());
  function act<N extends Name>(name: N, input: Input<N>): Promise<Output<N> | null> {
    setWaiting((count) => count + 1);
    setError(null);
    const done = last.current
      .then(() => call(name, input))
      .catch(({ message }: Error) => {
        setError(message);
        return null;
      })
      .finally(() => {
        setWaiting((count) => count - 1);
        tell('changed');
      });
    last.current = done;
    return done;
  }
  return { isBusy: waiting > 0, error, act, dismiss: () => setError(null) };
}
