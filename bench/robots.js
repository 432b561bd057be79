// npm run bench [-- folder of robots.txt files [folder of another build of mayfetch]]
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseRobots } from 'mayfetch';
import robotsParser from 'robots-parser';
import { AGENT, ORIGIN, realFiles, syntheticFile } from './workload.js';

const [folder = '../shared/data/robots', otherBuild] = process.argv.slice(2);
if (!existsSync(folder)) {
  console.error(`There is no ${folder}. Name a folder of robots.txt files: npm run bench -- FOLDER`);
  process.exit(2);
}
const files = realFiles(folder);

const ours = {
  parse: (text) => parseRobots(text).forAgent(AGENT),
  check: (rules, url) => rules.isAllowed(url),
};
const peer = {
  parse: (text) => robotsParser(`${ORIGIN}/robots.txt`, text),
  check: (robots, url) => robots.isAllowed(url, AGENT),
};

function cpuTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Median milliseconds of each job. A job prepares, untimed, and returns the work. Jobs take turns, to share any noise. */
function race(jobs, rounds = 7, now = cpuTime) {
  const times = jobs.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    jobs.forEach((prepare, index) => {
      const work = prepare();
      const start = now();
      work();
      if (round > 0) times[index].push(now() - start);
    });
  }
  return times.map((list) => list.sort((a, b) => a - b)[list.length >> 1]);
}

/** Every URL once, on files that are freshly parsed or, with `again`, have been asked before. */
const checks = (reader, again) => {
  let parsed;
  const work = () =>
    files.map(({ urls }, index) => urls.reduce((sum, url) => sum + reader.check(parsed[index], url), 0));
  return () => {
    if (!(again && parsed)) parsed = files.map(({ text }) => reader.parse(text));
    return work;
  };
};
const firstCheck = (reader, inputs) => () => () =>
  inputs.map(({ text, urls }) => reader.check(reader.parse(text), urls[1]));

/** Each file is read afresh, so any text that a reader keeps counts against it. */
function bytesHeld(reader) {
  const used = () => {
    gc();
    gc();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
  };
  const before = used();
  const held = files.map(({ path, urls }) => {
    const parsed = reader.parse(readFileSync(path, 'utf8'));
    for (const url of urls.slice(0, 5)) reader.check(parsed, url);
    return parsed;
  });
  return (used() - before) / held.length;
}

const rows = {};
function report(name, unit, [ourFigure, otherFigure], ratio, target) {
  const show = (figure) => `${Number(figure.toPrecision(3))} ${unit}`;
  rows[name] = {
    mayfetch: show(ourFigure),
    against: show(otherFigure),
    ratio: `${ratio.toFixed(ratio < 1.1 ? 2 : 1)}×`,
    target,
  };
}
const micros = (times, count) => times.map((ms) => (ms * 1000) / count);

const held = [ours, peer].map((reader) => bytesHeld(reader) / 1000);
const [fresh, again, peerCheck] = micros(race([checks(ours), checks(ours, true), checks(peer)], 5), files.length * 200);
report('A check on a file in use', 'µs', [again, peerCheck], peerCheck / again, '15× or more');
report('A check among a file’s first 200', 'µs', [fresh, peerCheck], peerCheck / fresh, '15× or more');
const parsing = micros(race([firstCheck(ours, files), firstCheck(peer, files)]), files.length);
report('Parse and first check', 'µs', parsing, parsing[1] / parsing[0], '4× or more');
report('Memory for each file', 'kB', held, held[0] / held[1], '1× or less');

for (const kind of ['prefix', 'wildcard']) {
  const sizes = [40_000, 4000].map((count) => syntheticFile(kind, count));
  const parse = race(
    sizes.map((file) => firstCheck(ours, [file])),
    15,
  );
  report(`Parse, 40,000 against 4,000 ${kind} rules`, 'ms', parse, parse[0] / parse[1], 'about 10×');
  const warm = sizes.map(({ text, urls }) => {
    const rules = ours.parse(text);
    return () => () => urls.filter((url) => rules.isAllowed(url));
  });
  const check = micros(race(warm, 15), 2000);
  report(`A check, 40,000 against 4,000 ${kind} rules`, 'µs', check, check[0] / check[1], 'under 3×');
}

// An empty environment, since settings such as NODE_EXTRA_CA_CERTS slow both sides and flatter the ratio.
const node =
  (...args) =>
  () =>
  () => {
    const { stderr } = spawnSync(process.execPath, args, { env: {}, encoding: 'utf8' });
    if (stderr) throw new Error(stderr);
  };
const wallTime = () => performance.now();
const command = node('dist/cli/main.js', 'check', '/robots.txt', '--agent', AGENT, '--robots', files[0].path);
const start = race([command, node('-e', '0')], 15, wallTime);
report('check --robots, against node -e 0', 'ms', start, start[0] / start[1], '3× or less');

if (otherBuild) {
  const scratch = mkdtempSync(join(tmpdir(), 'mayfetch-bench-'));
  const file = join(scratch, 'robots.txt');
  writeFileSync(file, syntheticFile('wildcard', 40_000).text);
  const compare = (build) => node(join(build, 'dist/cli/main.js'), 'compare', file, '--agent', AGENT);
  const times = race(['.', otherBuild].map(compare), 5, wallTime);
  rmSync(scratch, { recursive: true });
  report('compare on 40,000 wildcard rules, against the other build', 'ms', times, times[1] / times[0], '');
}

console.log(`${files.length} files, Node ${process.versions.node}`);
console.table(rows);
