import type { ShownPrice } from './shown-prices.js';
import type { Offer } from './stated.js';

export interface Price {
  readonly value: number;
  readonly shown: ShownPrice | null;
}

/** Scores from which a shown amount can be the price with no data to back it, and can overrule the data. */
const LIKELY = 0.5;
const CONVINCING = 3.5;
/** How far a shown amount that the data backs may trail the likeliest one. */
const BACKING = 4;

/** The price to pay: what the data states, unless the page plainly shows another. */
export function choosePrice(offers: readonly Offer[], amounts: readonly ShownPrice[]): Price | null {
  const stated = offers.flatMap(({ price }) => price ?? []);
  const prices = amounts.filter(({ role }) => role === 'price');
  const [best] = prices;
  const backed = prices.find(({ value }) => stated.some((price) => isSame(price, value)));
  const isClear = best !== undefined && best.score >= CONVINCING;
  if (backed && !(isClear && best.score - backed.score > BACKING)) return { value: backed.value, shown: backed };
  const isOther = (price: number) => amounts.some(({ role, value }) => role === 'other' && isSame(price, value));
  const unrefuted = stated.find((price) => !isOther(price));
  if (best && (isClear || (unrefuted === undefined && best.score >= LIKELY))) return { value: best.value, shown: best };
  return unrefuted === undefined ? null : { value: unrefuted, shown: null };
}

/** Data often keeps digits that the page rounds away. */
export const isSame = (a: number | null, b: number): boolean => a !== null && Math.abs(a - b) < 0.006;
