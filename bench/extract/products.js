import { extractProduct } from 'mayfetch/extract';

const FIELDS = {
  price: (found, label) => found === Number(label),
  sku: (found, label) => found === label,
  availability: (found, label) => found === label,
  brand: (found, label) => found.toLowerCase() === label.toLowerCase(),
};

/** F1 for each field. Any listed value is right, and a wrong one is both a false positive and a false negative. */
function score(results) {
  const figures = {};
  const misses = [];
  for (const [field, matches] of Object.entries(FIELDS)) {
    let right = 0;
    let errors = 0;
    for (const { label, found } of results) {
      const [value, wanted] = [found[field], label[field]];
      if (value !== null && wanted.some((each) => matches(value, each))) right++;
      else if (value !== null || wanted.length > 0) {
        errors += (value !== null) + (wanted.length > 0);
        misses.push(`${label.file} ${field}: ${JSON.stringify(value)}, not ${JSON.stringify(wanted)}`);
      }
    }
    figures[field] = (2 * right) / (2 * right + errors);
  }
  return { figures, misses };
}

export const products = { extractors: { mayfetch: extractProduct }, score };
