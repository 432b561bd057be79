import type { Gate } from './types.js';

export interface NotingGate extends Gate {
  /** For each URL that `fetch` had an answer for: where its redirects ended, and with what status. */
  readonly answers: ReadonlyMap<string, { readonly url: string; readonly status: number }>;
}

export function noting(gate: Gate): NotingGate {
  const answers = new Map<string, { url: string; status: number }>();
  return {
    ...gate,
    answers,
    async fetch(url, init) {
      const response = await gate.fetch(url, init);
      answers.set(String(url), { url: response.url, status: response.status });
      return response;
    },
  };
}
