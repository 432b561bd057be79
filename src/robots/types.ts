/** A parsed robots.txt. It never changes. */
export interface Robots {
  /**
   * The rules for one crawler: a product token (`ExampleBot`), a token with a version, or `*`.
   * @throws `INVALID_AGENT` for an empty name or a whole User-Agent header.
   */
  forAgent(agent: string): AgentRules;
  readonly groups: readonly Group[];
  /** As written: a Sitemap may be relative, or on another host. */
  readonly sitemaps: readonly Located<{ url: string }>[];
  readonly licenses: readonly Located<{ url: string }>[];
  /** Host, Clean-param and unknown fields, as written. */
  readonly otherFields: readonly Located<{ name: string; value: string }>[];
  /** Whether the file is longer than the 4 MiB that are read. */
  readonly truncated: boolean;
}

/** What a robots.txt says to one crawler. */
export interface AgentRules {
  /** The product token, without any version. */
  readonly agent: string;
  readonly groupKind: GroupKind;
  /** The groups that apply, merged. */
  readonly groups: readonly Group[];
  readonly preferences: Preferences;
  /**
   * Takes an http(s) URL, or a path that starts with `/`. A URL's host plays no part in the answer.
   * @throws `INVALID_URL` for anything else.
   */
  isAllowed(url: string | URL): boolean;
  explain(url: string | URL): Explanation;
}

/** Why groups apply: they name the agent, or they are the `*` groups, or the file has neither. */
export type GroupKind = 'named' | 'wildcard' | 'none';

export type Located<T> = Readonly<T & { line: number }>;

export interface Group {
  /** The first User-agent line. */
  readonly line: number;
  /** `token` is `*` for the wildcard, and empty where the value names nobody. */
  readonly agents: readonly Located<{ token: string; value: string }>[];
  readonly rules: readonly Rule[];
}

export interface Rule {
  readonly allow: boolean;
  /** The pattern as it is matched and measured, with its escapes normalised. */
  readonly pattern: string;
  /** The line as written, without its comment. */
  readonly text: string;
  readonly line: number;
}

export interface Explanation {
  readonly allowed: boolean;
  /** The path and query that the rules were matched against. */
  readonly target: string;
  readonly groupKind: GroupKind;
  /** The User-agent lines through which groups apply. */
  readonly groups: readonly Located<{ agent: string }>[];
  /** The winning rule, or null where no rule decided. */
  readonly rule: Rule | null;
  readonly line: number | null;
  /** The other rules that matched, strongest first. */
  readonly overruled: readonly Rule[];
  /** Disallow rules that match nothing as written (`private/`, a whole URL) but plainly meant this allowed URL. */
  readonly nearMisses: readonly Rule[];
  /** The answer's cause, as a sentence. */
  readonly reason: string;
}

/** What the site asks of a crawler beyond Allow and Disallow. None of it changes a verdict. */
export interface Preferences {
  /** The largest that applies. */
  readonly crawlDelay: Located<{ seconds: number }> | null;
  /** The slowest that applies: `requests` in each period of `seconds`. */
  readonly requestRate: Located<{ requests: number; seconds: number }> | null;
  /** The gap between requests that satisfies both of the above, or null where the site states neither. */
  readonly intervalMs: number | null;
  /** Windows in minutes after midnight UTC. One with `to` before `from` runs past midnight. */
  readonly visitTimes: readonly Located<{ from: number; to: number }>[];
  readonly contentSignals: readonly UsagePreference[];
  readonly contentUsage: readonly UsagePreference[];
  /** Every License line, whichever group it stands in. */
  readonly licenses?: readonly Located<{ url: string }>[];
}

export type UsagePreference = Located<{
  /** The pattern that the line is limited to, or null for the whole site. */
  path: string | null;
  /** Such as `{ search: true, 'ai-train': false }`. Unknown keys are kept; a value that is no yes or no stays text. */
  uses: Readonly<Record<string, boolean | string>>;
}>;
