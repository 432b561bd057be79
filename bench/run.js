// A whole job beside Scrapy and Crawlee, on real product pages and on small ones.
// For one round of one job: npm run bench:run -- real 620 mayfetch Scrapy
import assert from 'node:assert/strict';
import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parsePage } from '../dist/extract/document.js';
import { productAt, realPages } from './run/products.js';
import { CONCURRENCY, SCRAPERS } from './run/scrapers.js';

/** The scrapers take turns, and each one's median counts. Crawlee is too slow on real pages for more than one turn. */
const TURNS = ['mayfetch', 'Scrapy', 'mayfetch', 'Scrapy', 'mayfetch', 'Scrapy', 'Crawlee'];
const JOBS = [
  ['real', 620, TURNS],
  ['small', 5000, TURNS],
  ['real', 6200, ['mayfetch', 'Scrapy']],
];

/** Runs a scraper's commands, start-up included, and checks every row. */
async function measure(commands, cwd, origin, pages) {
  const env = {
    ...process.env,
    no_proxy: '127.0.0.1',
    NODE_EXTRA_CA_CERTS: '',
    XDG_STATE_HOME: cwd,
    MAYFETCH_STORE: '',
  };
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  const cost = { seconds: 0, cpuSeconds: 0, peakBytes: 0 };
  for (const [program, ...args] of commands) {
    const startedAt = performance.now();
    await promisify(execFile)(program, args, { cwd, env });
    cost.seconds += (performance.now() - startedAt) / 1000;
    const { cpuSeconds, peakBytes } = JSON.parse(read('usage.json'));
    cost.cpuSeconds += cpuSeconds;
    cost.peakBytes = Math.max(cost.peakBytes, peakBytes);
  }
  const rows = read('rows.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  assert.equal(rows.length, pages);
  for (const [n, row] of rows.sort((a, b) => a.price - b.price).entries()) assert.deepEqual(row, productAt(origin, n));
  rmSync(join(cwd, 'rows.jsonl'));
  return cost;
}

/** Gives what each turn cost. mayfetch runs twice in a turn, and finds nothing changed the second time. */
async function* race(kind, pages, turns) {
  const shop = fork(new URL('run/shop.js', import.meta.url), [kind, pages]);
  const [origin] = await once(shop, 'message');
  const takeStatuses = async () => shop.send('statuses') && Object.keys((await once(shop, 'message'))[0]);
  for (const name of turns) {
    const folder = mkdtempSync(join(tmpdir(), 'mayfetch-bench-'));
    try {
      const commands = SCRAPERS[name](origin, folder);
      yield [name, await measure(commands, folder, origin, pages)];
      if (name !== 'mayfetch') continue;
      await takeStatuses();
      yield ['mayfetch, all 304', await measure(commands, folder, origin, pages)];
      assert.deepEqual(await takeStatuses(), ['304']);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
  shop.disconnect();
}

const median = (costs, key) => costs.map((cost) => cost[key]).sort((a, b) => a - b)[costs.length >> 1];
const printRow = (pages, name, ...cells) =>
  console.log(pages.padEnd(12) + name.padEnd(18) + cells.map((cell) => cell.padStart(16)).join(''));

const [kind, count, ...names] = process.argv.slice(2);
console.log(`Node ${process.versions.node}, ${availableParallelism()} cores, ${CONCURRENCY} requests at a time`);
printRow('Pages', 'Scraper', 'Pages a second', 'Against Scrapy', 'CPU ms a page', 'Peak MB', 'Load');
for (const [pagesKind, pages, turns] of kind ? [[kind, Number(count), names]] : JOBS) {
  const costs = {};
  for await (const [name, cost] of race(pagesKind, pages, turns)) costs[name] = [...(costs[name] ?? []), cost];
  for (const [name, each] of Object.entries(costs)) {
    const seconds = median(each, 'seconds');
    printRow(
      `${pages} ${pagesKind}`,
      name,
      (pages / seconds).toFixed(0),
      costs.Scrapy ? `${(median(costs.Scrapy, 'seconds') / seconds).toFixed(1)}×` : '',
      ((median(each, 'cpuSeconds') * 1000) / pages).toFixed(2),
      (median(each, 'peakBytes') / 1e6).toFixed(0),
      loadavg()[0].toFixed(1),
    );
  }
}

if (!kind) {
  const sources = realPages().map((body) => ({ url: 'https://shop.example/', headers: {}, body }));
  const rounds = Array.from({ length: 7 }, () => {
    const before = process.cpuUsage();
    for (const source of sources) parsePage(source);
    const { user, system } = process.cpuUsage(before);
    return { ms: (user + system) / 1000 / sources.length };
  });
  console.log(`Parsing a real page takes ${median(rounds, 'ms').toFixed(1)} ms of CPU.`);
}
