import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { articles } from '../../bench/extract/articles.js';
import { products } from '../../bench/extract/products.js';
import { dataPath, describeWithData, readJsonLines } from '../support/shared.js';

async function figuresOf(set, { extractors, score }) {
  const results = [];
  for (const label of readJsonLines(dataPath(set, 'labels.jsonl'))) {
    const body = String(gunzipSync(readFileSync(dataPath(set, label.file))));
    results.push({ label, found: await extractors.mayfetch({ url: label.url, headers: {}, body }) });
  }
  return score(results).figures;
}

describeWithData('F1 on labelled real pages', () => {
  test('for products', { timeout: 120_000 }, async () => {
    const { price, sku } = await figuresOf('products', products);
    expect(price).toBeGreaterThan(0.85);
    expect(sku).toBeGreaterThan(0.75);
  });

  test('for articles', { timeout: 120_000 }, async () => {
    expect((await figuresOf('articles', articles)).text).toBeGreaterThan(0.945);
  });
});
