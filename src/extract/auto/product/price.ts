import type { ShownPrice } from './shown-prices.js';
import type { Offer } from './stated.js';

export interface Price {
  readonly value: number;
  readonly shown: ShownPrice | null;
}

/** The score from which a shown amount is plainly the price. */
const CONVINCING = 3.5;
/** The score that a shown amount needs to overrule a stated price, by how the page shows that one. */
const TO_OVERRULE = { struck: 0.5, other: 2, unseen: CONVINCING, foreign: 5.5 };
/** How far a shown amount that the data backs may trail the likeliest one. */
const BACKING = 4;
/** Weak amounts whose scores are this close cannot be told apart. */
const CLOSE = 0.3;

/** The price to pay: what the data states, unless the page plainly shows another. */
export function choosePrice(offers: readonly Offer[], amounts: readonly ShownPrice[]): Price | null {
  const stated = offers.flatMap(({ price }) => price ?? []);
  const prices = amounts.filter(({ role }) => role === 'price');
  const [best] = prices;
  const score = best?.score ?? -Infinity;
  const backed = prices.find(({ value }) => stated.some((price) => isSame(price, value)));
  if (backed && (score < CONVINCING || score - backed.score <= BACKING)) return { value: backed.value, shown: backed };

  const roleOf = (price: number) =>
    (['struck', 'other', 'foreign'] as const).find((role) =>
      amounts.some((each) => each.role === role && isSame(price, each.value)),
    ) ?? 'unseen';
  const value = stated.find((price) => roleOf(price) !== 'struck');
  const needed = TO_OVERRULE[value === undefined ? 'struck' : roleOf(value)];
  const isGuess =
    score < TO_OVERRULE.other && prices.some((each) => each.value !== best?.value && each.score > score - CLOSE);
  if (best && score >= needed && !isGuess) return { value: best.value, shown: best };
  return value === undefined ? null : { value, shown: null };
}

/** Data often keeps digits that the page rounds away. */
export const isSame = (a: number | null, b: number): boolean => a !== null && Math.abs(a - b) < 0.006;
