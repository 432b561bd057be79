import type { Element } from 'domhandler';
import { lastWord } from '../schema.js';
import { matchesOn } from './labelled.js';
import type { Stage } from './stage.js';
import type { Offer } from './stated.js';
import { IN_STOCK, PRE_ORDER, SOLD_OUT } from './words.js';

/** schema.org's terms, the most available first. */
const TERMS = ['InStock', 'InStoreOnly', 'PreOrder', 'BackOrder', 'OutOfStock', 'Discontinued'] as const;
export type Availability = (typeof TERMS)[number];

const SYNONYMS: Readonly<Record<string, Availability>> = {
  limitedavailability: 'InStock',
  onlineonly: 'InStock',
  available: 'InStock',
  madetoorder: 'BackOrder',
  availablefororder: 'BackOrder',
  presale: 'PreOrder',
  soldout: 'OutOfStock',
  oos: 'OutOfStock',
};
const NOTICE = new RegExp(`${SOLD_OUT.source}|${IN_STOCK.source}`, 'g');
const MAX_DISTANCE = 1200;
const MAX_NOTICE = 50;

/** A product can be had if any of its offers can. */
export function chooseAvailability(
  stage: Stage,
  offers: readonly Offer[],
): { value: Availability; element: Element | null } | null {
  const words = offers.map(({ availability }) =>
    lastWord(availability ?? '')
      .toLowerCase()
      .replace(/[ _-]/g, ''),
  );
  const stated = TERMS.find((term) => words.some((word) => word === term.toLowerCase() || SYNONYMS[word] === term));
  const button = stage.buttons.find(
    (each) => !('disabled' in each.attribs) && !SOLD_OUT.test(stage.view.wordsOf(each)) && !stage.hides(each),
  );
  const notices = matchesOn(stage, NOTICE).filter(
    ({ element, index }) =>
      stage.distanceOf(index) < MAX_DISTANCE && stage.view.lengthOf(element) < MAX_NOTICE && !stage.hides(element),
  );
  const inStock = notices.find(({ value }) => !SOLD_OUT.test(value.toLowerCase()));
  const soldOut = notices.find(({ value }) => SOLD_OUT.test(value.toLowerCase()));
  // Themes carry a "Sold out" badge for styles to show, so it counts only where nothing can be bought.
  if (soldOut && !inStock && !button && (stated ?? 'InStock') === 'InStock') {
    return { value: 'OutOfStock', element: soldOut.element };
  }
  if (stated) return { value: stated, element: (stated === 'InStock' ? inStock : soldOut)?.element ?? null };
  if (button && PRE_ORDER.test(stage.view.wordsOf(button))) return { value: 'PreOrder', element: button };
  if (inStock) return { value: 'InStock', element: inStock.element };
  if (soldOut && /stock|availab/i.test(soldOut.element.attribs.class ?? '')) {
    return { value: 'OutOfStock', element: soldOut.element };
  }
  return button ? { value: 'InStock', element: null } : null;
}
