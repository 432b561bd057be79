// Crawlee at its quickest: full concurrency from the start, and its storage in memory.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const { start, css, concurrency, peers } = JSON.parse(process.argv[2]);
const { CheerioCrawler, Configuration, LogLevel, log } = createRequire(`${peers}/`)('@crawlee/cheerio');
log.setLevel(LogLevel.ERROR);

const rows = [];
async function requestHandler({ $, request, enqueueLinks }) {
  if (request.url.includes('/list/')) return enqueueLinks({ selector: css.links });
  rows.push({ name: $(css.name).text(), price: Number($(css.price).text().slice(1)), image: $(css.image).attr('src') });
}
const options = { minConcurrency: concurrency, maxConcurrency: concurrency, requestHandler };
await new CheerioCrawler(options, new Configuration({ persistStorage: false })).run([start]);
writeFileSync('rows.jsonl', rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
