import type { ErrorCode } from '../errors/codes.js';

export interface SitemapUrl {
  readonly url: string;
  readonly lastmod: Date | null;
  readonly priority: number | null;
  /** The file that listed it. */
  readonly sitemap: string;
}

/** A URL must pass every filter that is set. */
export interface SitemapFilters {
  /** Patterns as in robots.txt, such as `/shop/*.html$`, for the path and query. Any one of them must match. */
  readonly match?: string | readonly string[] | undefined;
  /** Searched for in the whole URL. */
  readonly regex?: string | RegExp | undefined;
  /** Leaves out what was last modified before this. A URL with no lastmod may be new, so it stays. */
  readonly since?: Date | string | undefined;
  /** From 0 to 1. A URL with no priority has the protocol's default, 0.5. */
  readonly minPriority?: number | undefined;
}

export interface SitemapOptions extends SitemapFilters {
  readonly signal?: AbortSignal | undefined;
  /** Hears of each problem with a file, and of each URL that is left out for a cause other than a filter. */
  readonly onNotice?: ((notice: SitemapNotice) => void) | undefined;
}

export interface SitemapNotice {
  /** The first three are URLs left out. After a `warning` the file is read on. */
  readonly kind: 'disallowed' | 'foreign' | 'invalid' | 'warning' | 'partial' | 'failed';
  readonly sitemap: string;
  /** The URL that was left out, where it is one. */
  readonly url: string | null;
  /** For `disallowed`, it names the rule and its line. */
  readonly reason: string;
}

export interface SitemapFile {
  readonly url: string;
  /** `partial` gave some entries, and may hold more. `empty` was read to its end and lists nothing. */
  readonly status: 'complete' | 'partial' | 'failed' | 'empty';
  /** Set on an `empty` file that has no content at all, as against `<urlset/>`. */
  readonly isBlank?: true;
  /** Set on a file that is the first to name some other sitemap. */
  readonly isIndex?: true;
  /** Pages and child sitemaps, before any is left out. */
  readonly entries: number;
  /** Why it is partial or failed. The code is the gate's where that refused, and `CHALLENGE` or `REFUSED` where the site did. */
  readonly problem: { readonly code: ErrorCode; readonly reason: string } | null;
}

export interface SitemapSummary {
  /** Yielded. */
  urls: number;
  filtered: number;
  disallowed: number;
  foreign: number;
  invalid: number;
  readonly files: SitemapFile[];
}

/** It can be iterated once. The summary grows meanwhile. */
export interface SitemapListing extends AsyncIterable<SitemapUrl> {
  readonly summary: Readonly<SitemapSummary>;
}

/** An entry as a file gives it. `location` is null where the entry has none that can be trusted. */
export interface Entry {
  readonly isSitemap: boolean;
  location: string | null;
  lastmod?: string;
  priority?: string;
}

/** Reads one format. Both methods add to the list that it was made with, and throw where the file cannot be read on. */
export interface EntryReader {
  write(text: string): void;
  end(): void;
}
