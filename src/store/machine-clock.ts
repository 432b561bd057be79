/** Less than this is the ordinary drift of two clocks, or the time between reading them. */
const LEAST_STEP_MS = 250;
const STEPS_KEPT = 100;

const skewAt = (now: number): number => now - Math.round(Number(process.hrtime.bigint()) / 1e6);

/**
 * The machine's clock, watched for steps. Its skew is its distance from the monotonic clock: the same in every process,
 * and constant until someone sets the time.
 */
export class MachineClock {
  #skew = skewAt(Date.now());
  #earlierSkews: number[] = [];

  now(): number {
    const now = Date.now();
    const skew = skewAt(now);
    if (Math.abs(skew - this.#skew) >= LEAST_STEP_MS) {
      this.#earlierSkews = [...this.#earlierSkews.slice(1 - STEPS_KEPT), this.#skew];
    }
    this.#skew = skew;
    return now;
  }

  get skew(): number {
    return this.#skew;
  }

  /** How far the clock has stepped since it had that skew. A skew that it never had here may be another boot's. */
  stepSince(skew: number): number {
    const isNear = (other: number): boolean => Math.abs(other - skew) < LEAST_STEP_MS;
    return !isNear(this.#skew) && this.#earlierSkews.some(isNear) ? this.#skew - skew : 0;
  }

  /** What `now` would be with no step forward. Entries expire by this, so that a step drops no pause. */
  unstepped(now: number): number {
    return now - this.#skew + Math.min(this.#skew, ...this.#earlierSkews);
  }
}
