import type { PageType } from './graph.js';

/** Loads what reading these types of page takes, so that the reading itself is synchronous and its time limit is its own. */
export async function prepareReading(_types: readonly PageType[]): Promise<void> {}
