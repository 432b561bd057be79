import { type Page, type PageSource, parsePage } from './document.js';
import type { PageType } from './graph.js';

export interface ParsedResponse extends Page {
  /** A JSON page has an empty root. */
  readonly format: 'html' | 'json' | 'xml';
  /** Why a JSON or XML page gives no data. */
  readonly defect: 'malformed' | 'error-message' | 'unexpected-json' | null;
}

/** @throws `PAGE_TOO_LARGE`, `PAGE_TOO_DEEP` */
export function parseResponse(source: PageSource, _type: PageType): ParsedResponse {
  return { ...parsePage(source), format: 'html', defect: null };
}
