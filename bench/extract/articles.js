import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import { extractArticle } from 'mayfetch/extract';

/** How often each run of four words occurs. */
function shinglesOf(text) {
  const words = text?.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const counts = new Map();
  for (let at = 0; at < Math.max(words.length - 3, Math.min(words.length, 1)); at++) {
    const shingle = words.slice(at, at + 4).join(' ');
    counts.set(shingle, (counts.get(shingle) ?? 0) + 1);
  }
  return counts;
}

const sum = (numbers) => [...numbers].reduce((total, each) => total + each, 0);
const mean = (numbers) => sum(numbers) / numbers.length;

/** Precision and recall over shingles, each averaged over the pages that have one. */
function score(results) {
  const pages = results.map(({ label, found }) => {
    const [wanted, given] = [label.text, found.text].map(shinglesOf);
    const shared = sum([...given].map(([shingle, count]) => Math.min(count, wanted.get(shingle) ?? 0)));
    return { file: label.file, precision: shared / sum(given.values()), recall: shared / sum(wanted.values()) };
  });
  const [precision, recall] = ['precision', 'recall'].map((figure) =>
    mean(pages.map((page) => page[figure]).filter(Number.isFinite)),
  );
  return {
    figures: { text: (2 * precision * recall) / (precision + recall), precision, recall },
    misses: pages
      .filter((page) => !(page.precision > 0.95 && page.recall > 0.95))
      .map((page) => `${page.file}: precision ${page.precision.toFixed(2)}, recall ${page.recall.toFixed(2)}`),
  };
}

const readability = ({ body }) => ({ text: new Readability(parseHTML(String(body)).document).parse()?.textContent });

export const articles = { extractors: { mayfetch: extractArticle, 'Readability on linkedom': readability }, score };
