import type { ErrorCode } from '../errors/codes.js';
import { MayfetchError, quote } from '../errors/error.js';
import { hostOf } from '../gate/host-budget.js';
import type { Gate } from '../gate/types.js';
import type { AgentRules } from '../robots/types.js';
import { dropLoginAndFragment } from '../url/logins.js';
import { parseUrl } from '../url/parse.js';
import { isBlock } from './blocks.js';
import { readEntries } from './file.js';
import { compileFilters, parseDate, parsePriority } from './filters.js';
import { MAX_URL_LENGTH } from './text.js';
import type { Entry, SitemapFile, SitemapNotice, SitemapOptions, SitemapSummary, SitemapUrl } from './types.js';

const MAX_FILES = 100_000;
const MAX_LEVELS = 10;
/**
 * The protocol wants whole URLs. `/a`, `../a`, `shop/a` and `a.xml` can mean only one thing, but `example.com/a`, `n/a`
 * or a stray word is no path.
 */
const RELATIVE =
  /^(?:\.{0,2}\/|(?!https?\/)[\w%~-]{2,}\/\S*$|[^\s/:?]+\.(?:xml|gz|txt|html?|php|aspx?|jsp)(?:\?\S*)?$)/i;

interface Source {
  readonly url: URL;
  /** What the user named, from which this file was reached. */
  readonly start: URL;
  readonly foundOn: string | undefined;
  readonly level: number;
}

/** What is known about the file that is being read. */
interface Reading extends Source {
  /** The hosts that it may speak for. */
  readonly hosts: Set<string>;
  readonly rules: Map<string, AgentRules | null>;
  /** After redirects. */
  finalUrl?: string;
  isBlank?: boolean;
  isIndex?: true;
  entries: number;
  problem: SitemapFile['problem'];
}

/** One pass over sitemaps: a file at a time, each once, and the next only when the consumer wants more. */
export class Walk {
  readonly summary: SitemapSummary = { urls: 0, filtered: 0, disallowed: 0, foreign: 0, invalid: 0, files: [] };
  readonly #gate: Gate;
  readonly #options: SitemapOptions;
  readonly #filter: (urls: SitemapUrl[]) => SitemapUrl[];
  readonly #signal: AbortSignal | null;
  /** A Map's iterator reaches what is added meanwhile, so this is the queue as well as the record. */
  readonly #sources = new Map<string, Source>();
  readonly #read = new Set<string>();
  /** The hosts that challenged or refused a file, which are asked for no other. */
  readonly #blocks = new Map<string, { readonly code: ErrorCode; readonly reason: string }>();

  constructor(gate: Gate, options: SitemapOptions) {
    this.#gate = gate;
    this.#options = options;
    this.#filter = compileFilters(options);
    this.#signal = options.signal ?? null;
  }

  async *urls(starts: readonly URL[]): AsyncGenerator<SitemapUrl> {
    for (const start of starts) await this.#discover(start);
    for (const source of this.#sources.values()) {
      if (this.#read.has(source.url.href)) continue;
      const hosts = new Set([source.start.host, source.url.host]);
      const file: Reading = { ...source, hosts, rules: new Map(), entries: 0, problem: null };
      for await (const entries of this.#entries(file)) {
        const pages = await this.#pages(file, entries);
        const wanted = this.#filter(pages);
        this.summary.filtered += pages.length - wanted.length;
        for (const page of wanted) {
          this.#signal?.throwIfAborted();
          const rules = file.rules.get(page.url.slice(0, page.url.indexOf('/', 'https://'.length)));
          if (rules?.isAllowed(page.url)) {
            this.summary.urls++;
            yield page;
          } else if (rules) this.#skip('disallowed', page.sitemap, page.url, rules.explain(page.url).reason);
        }
      }
      this.#record(source.url.href, file);
    }
  }

  async #discover(start: URL): Promise<void> {
    const add = (url: URL, foundOn?: string) => this.#sources.set(url.href, { url, start, foundOn, level: 1 });
    if (!isSite(start)) return void add(start);
    const robotsUrl = `${start.origin}/robots.txt`;
    const named = await this.#named(start).catch((error) =>
      this.#record(robotsUrl, { entries: 0, problem: this.#problem(error) }),
    );
    if (!named) return;
    for (const url of named) {
      if (url) add(url, robotsUrl);
      else this.#skip('invalid', robotsUrl, null, 'A Sitemap line has no http(s) URL.');
    }
    if (named.some(Boolean)) return;
    this.#notify('warning', robotsUrl, null, 'It names no sitemap, so /sitemap.xml is tried.');
    add(new URL('/sitemap.xml', start));
  }

  async #named(site: URL): Promise<(URL | null)[]> {
    const { robots, version } = await this.#gate.robots(site, { signal: this.#signal });
    return robots.sitemaps.map(({ url }) => cleanUrl(url, version.url));
  }

  async *#entries(file: Reading): AsyncGenerator<Entry[]> {
    const warned = new Set<string>();
    const warn = (reason: string) => {
      if (!warned.has(reason)) this.#notify('warning', file.url.href, null, reason);
      warned.add(reason);
    };
    const hosts = [hostOf(file.url)];
    file.problem = this.#blocks.get(hostOf(file.url)) ?? null;
    if (file.problem) return;
    try {
      const response = await this.#gate.fetch(file.url, { foundOn: file.foundOn, signal: this.#signal });
      const final = new URL(response.url || file.url);
      hosts.push(hostOf(final));
      if (response.ok && this.#read.has(final.href)) {
        await response.body?.cancel();
        return warn('It redirects to a sitemap that was already read.');
      }
      file.hosts.add(final.host);
      file.finalUrl = final.href;
      if (response.ok) this.#read.add(final.href);
      file.isBlank = (yield* readEntries(this.#gate, final, response, warn)).isBlank;
    } catch (error) {
      file.problem = this.#problem(error);
      const { code } = file.problem;
      const reason = `It was not asked for, since ${file.url.href} was ${code === 'REFUSED' ? 'refused' : 'challenged'}.`;
      if (isBlock(code)) for (const host of hosts) this.#blocks.set(host, { code, reason });
    }
  }

  /** Queues the child sitemaps, and returns the site's own pages once their origins' rules are at hand. */
  async #pages(file: Reading, entries: readonly Entry[]): Promise<SitemapUrl[]> {
    const sitemap = file.url.href;
    const pages: SitemapUrl[] = [];
    for (const { isSitemap, location, lastmod, priority } of entries) {
      file.entries++;
      const base = location && RELATIVE.test(location) ? file.finalUrl : undefined;
      const url = location === null ? null : cleanUrl(location, base);
      if (!url) {
        this.#skip('invalid', sitemap, null, whyInvalid(location));
      } else if (!file.hosts.has(url.host) && !(isSitemap && (await this.#isNamed(file.start, url)))) {
        this.#skip('foreign', sitemap, url.href, `It is not on ${[...file.hosts].join(' or ')}.`);
      } else if (isSitemap) this.#queue(file, url);
      else {
        if (!file.rules.has(url.origin)) file.rules.set(url.origin, await this.#rules(file, url));
        pages.push({ url: url.href, lastmod: parseDate(lastmod), priority: parsePriority(priority), sitemap });
      }
    }
    return pages;
  }

  async #isNamed(site: URL, url: URL): Promise<boolean> {
    return (await this.#named(site).catch(() => [])).some((named) => named?.href === url.href);
  }

  async #rules(file: Reading, url: URL): Promise<AgentRules | null> {
    try {
      return (await this.#gate.robots(url, { foundOn: file.url, signal: this.#signal })).rules;
    } catch (error) {
      file.problem = this.#problem(error);
      return null;
    }
  }

  #queue(file: Reading, url: URL): void {
    if (this.#sources.has(url.href)) return;
    if (file.level < MAX_LEVELS && this.#sources.size < MAX_FILES) {
      this.#sources.set(url.href, { url, start: file.start, foundOn: file.url.href, level: file.level + 1 });
      file.isIndex = true;
    } else {
      const reason = `Its sitemaps lie past the limit of ${MAX_FILES} files or ${MAX_LEVELS} levels.`;
      file.problem = { code: 'SITEMAP_LIMIT', reason };
    }
  }

  #problem(error: unknown): NonNullable<SitemapFile['problem']> {
    this.#signal?.throwIfAborted();
    if (error instanceof MayfetchError) return { code: error.code, reason: error.message };
    return { code: 'SITEMAP_UNREACHABLE', reason: `Its download failed (${(error as Error).message}).` };
  }

  #record(
    url: string,
    { entries, problem, isBlank, isIndex }: Pick<Reading, 'entries' | 'problem' | 'isBlank' | 'isIndex'>,
  ): void {
    const short = entries > 0 && problem?.code !== 'NOT_A_SITEMAP' ? 'partial' : 'failed';
    const status = problem ? short : entries > 0 ? 'complete' : 'empty';
    this.summary.files.push({
      url,
      status,
      entries,
      problem,
      ...(isBlank && { isBlank }),
      ...(isIndex && { isIndex }),
    });
    if (problem) this.#notify(short, url, null, problem.reason);
  }

  #skip(kind: 'disallowed' | 'foreign' | 'invalid', sitemap: string, url: string | null, reason: string): void {
    this.summary[kind]++;
    this.#notify(kind, sitemap, url, reason);
  }

  #notify(kind: SitemapNotice['kind'], sitemap: string, url: string | null, reason: string): void {
    this.#options.onNotice?.({ kind, sitemap, url, reason });
  }
}

/** Whether a start stands for the sitemaps that its robots.txt names. */
export const isSite = ({ search, pathname }: URL): boolean => !search && ['/', '/robots.txt'].includes(pathname);

function whyInvalid(location: string | null): string {
  if (!location) return 'An entry has no readable URL.';
  return `${quote(location)} ${location.includes('\ufffd') ? 'has bytes that are not UTF-8' : 'is not a whole http(s) URL'}.`;
}

/** Without its login and fragment. Null where bytes were lost, since a guess could turn a no into a yes. */
export function cleanUrl(text: string, base?: string): URL | null {
  const url = text.length > MAX_URL_LENGTH || /[\0\ufffd]/.test(text) ? null : parseUrl(text, base);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return null;
  return /[@#]/.test(text) ? dropLoginAndFragment(url) : url;
}
