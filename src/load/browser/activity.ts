import { hash } from 'node:crypto';
import type { Request } from 'playwright-core';
import { MAX_REQUESTS } from './requests.js';

/** Two parts of a page may well ask for the same thing. A request that comes yet again is polling. */
const POLLS_AFTER = 2;

/** Tells whether a page is still waiting for something. */
export class Activity {
  /** When each path was last answered. */
  readonly #paths = new Map<string, number>();
  readonly #answers = new Map<string, number>();
  #pending = 0;
  #lastActive = performance.now();
  /** When a path was last answered for the first time. */
  #lastProgress = this.#lastActive;
  /** The latest answer whose path has been answered again since. */
  #lastRepeated = 0;

  /** How long the page has had no request under way but polls. A wait for a permit counts as under way. */
  get idleMs(): number {
    return this.#pending > 0 ? 0 : performance.now() - this.#lastActive;
  }

  /**
   * Whether the page has got no further for `ms`, counted from `since` at the earliest. A request under way is waited
   * for however long its site keeps it waiting, unless the page is going round in circles.
   */
  hasStalled(since: number, ms: number): boolean {
    const isLate = performance.now() > Math.max(since, this.#lastProgress) + ms;
    return isLate && (this.#pending === 0 || this.#lastRepeated > since);
  }

  async during(request: Request, answer: () => Promise<void>): Promise<void> {
    const key = hash('sha1', `${request.method()} ${request.url()} ${request.postData()}`);
    if ((this.#answers.get(key) ?? 0) >= POLLS_AFTER && !request.isNavigationRequest()) return answer();
    this.#pending++;
    try {
      await answer();
    } finally {
      this.#pending--;
      this.#lastActive = performance.now();
      if (this.#answers.size < MAX_REQUESTS) this.#answers.set(key, (this.#answers.get(key) ?? 0) + 1);
      this.#answered(new URL(request.url()).pathname, this.#lastActive);
    }
  }

  /** A click may send the very request that the last one did, and mean it. */
  forgetPolls(): void {
    this.#answers.clear();
  }

  #answered(path: string, now: number): void {
    const before = this.#paths.get(path);
    if (before === undefined && this.#paths.size >= MAX_REQUESTS) {
      this.#lastRepeated = now;
      return;
    }
    if (before === undefined) this.#lastProgress = now;
    else this.#lastRepeated = Math.max(this.#lastRepeated, before);
    this.#paths.set(path, now);
  }
}
