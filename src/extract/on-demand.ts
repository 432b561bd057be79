import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

function onFirstUse<T>(name: string): () => T {
  let library: T | undefined;
  return () => (library ??= require(name) as T);
}

export const jsonP3 = onFirstUse<typeof import('json-p3')>('json-p3');
export const json5 = onFirstUse<typeof import('json5')>('json5');
export const mdream = onFirstUse<typeof import('@mdream/js/core')>('@mdream/js/core');
