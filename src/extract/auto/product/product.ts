import type { Page } from '../../document.js';
import { jsonLdNodes, jsonLdValues } from '../../json-ld.js';

export interface Product {
  readonly name: string | null;
  readonly price: number | null;
  readonly currency: string | null;
  readonly sku: string | null;
  readonly brand: string | null;
  readonly availability: string | null;
  readonly image: string | null;
}

export function productOn(page: Page): Product {
  const nodes = jsonLdNodes(page);
  function first(path: string): string | null {
    const [value] = jsonLdValues(nodes, `Product.${path}`);
    return typeof value === 'string' || typeof value === 'number' ? String(value) : null;
  }
  return {
    name: first('name'),
    price: Number(first('offers.price')) || null,
    currency: first('offers.priceCurrency'),
    sku: first('sku'),
    brand: first('brand.name') ?? first('brand'),
    availability: first('offers.availability')?.split('/').at(-1) ?? null,
    image: first('image'),
  };
}
