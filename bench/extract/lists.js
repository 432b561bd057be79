import { extractList } from 'mayfetch/extract';

const f1 = (right, found, wanted) => (found + wanted === 0 ? 1 : (2 * right) / (found + wanted));
const withoutQuery = (url) => url.replace(/[?#].*/, '');

/**
 * Items: F1 over URLs, averaged over pages, without the query where paths alone tell most items apart. Next page: F1
 * over pages. Title and price: F1 over the items that were rightly found.
 */
function score(results) {
  const counts = { next: [0, 0, 0], title: [0, 0, 0], price: [0, 0, 0] };
  const misses = [];
  let items = 0;
  for (const { label, found } of results) {
    const missed = new Set();
    function tally(field, value, wanted = null) {
      for (const [at, holds] of [value !== null && value === wanted, value !== null, wanted !== null].entries())
        counts[field][at] += holds;
      if (value === wanted || missed.has(field)) return;
      missed.add(field);
      misses.push(`${label.file} ${field}: ${JSON.stringify(value)}, not ${JSON.stringify(wanted)}`);
    }
    const paths = new Set(label.items.map(({ url }) => withoutQuery(url)));
    const keyOf = paths.size > label.items.length / 2 ? withoutQuery : String;
    const [given, wanted] = [found, label].map((list) => new Map(list.items.map((item) => [keyOf(item.url), item])));
    const right = [...given.keys()].filter((key) => wanted.has(key));
    const own = f1(right.length, given.size, wanted.size);
    items += own / results.length;
    if (own < 1) misses.push(`${label.file} items: ${right.length} right of ${given.size}, and ${wanted.size} wanted`);
    tally('next', found.next, label.next);
    for (const key of right)
      for (const field of ['title', 'price']) tally(field, given.get(key)[field], wanted.get(key)[field]);
  }
  const others = Object.entries(counts).map(([field, count]) => [field, f1(...count)]);
  return { figures: { items, ...Object.fromEntries(others) }, misses };
}

export const lists = { extractors: { mayfetch: extractList }, score };
