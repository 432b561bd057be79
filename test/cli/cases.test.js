import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonLines, runCli } from '../support/cli.js';
import { tempFile } from '../support/files.js';

const STARTER = 'examples/cases.yaml';
const blocked = (path) => `- robots: "User-agent: *\\nDisallow: /"\n  agent: ExampleBot\n  blocked: [${path}]\n`;
const reader = (source) => `"${process.execPath}" "${tempFile(source)}"`;

test('the standard passes all seven starter cases, and Python 3.10 fails each', async () => {
  const outcomes = async (...args) =>
    jsonLines((await runCli(['test', STARTER, '--json', ...args])).stdout).map(({ passed }) => passed);
  expect(await outcomes()).toEqual(Array(7).fill(true));
  expect(await outcomes('--reader', 'python-3.10')).toEqual(Array(7).fill(false));
});

test('a byte-order mark and CRLF change nothing', async () => {
  const file = tempFile(`\uFEFF${readFileSync(STARTER, 'utf8').replaceAll('\n', '\r\n')}`);
  expect(await runCli(['test', file])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('7 passed, 0 failed'),
  });
});

test('a user’s reader gets the file, the agent and the URL, with no shell', async () => {
  const source = `const [file, agent, url] = process.argv.slice(2);
    const text = require('node:fs').readFileSync(file, 'utf8');
    process.exit(text.endsWith('Disallow: /') && agent === 'ExampleBot' && url.endsWith('/$(id);x') ? 1 : 0);`;
  expect((await runCli(['test', tempFile(blocked('"/$(id);x"')), '--command', reader(source)])).code).toBe(0);
});

const IF_OPEN =
  'if (!process.getBuiltinModule("fs").readFileSync(process.argv[2], "utf8").includes("Disallow")) process.exit(0);';

test.each([
  ['a warning', `console.error("deprecated, pid " + process.pid); ${IF_OPEN} process.exit(1)`],
  ['its verdict', `${IF_OPEN} console.error("blocked by line 2"); process.exit(1)`],
])('a reader may write %s and still answer "blocked"', async (_, source) => {
  expect(await runCli(['test', tempFile(blocked('/a')), '--command', reader(source)])).toMatchObject({ code: 0 });
});

test.each([
  ['throw new Error("broken")', 'Crashed'],
  ['throw "broken"', 'Crashed'],
  ['console.error("cannot load the rules"); process.exit(1)', 'cannot load the rules'],
  [`${IF_OPEN} console.error("fatal: bad line 2"); process.exit(1)`, 'bad line 2'],
  ['process.exit(7)', 'Exited with 7'],
  ['setInterval(() => {}, 1000)', 'Timed out'],
])('a reader that fails does not pass as "blocked": %s', async (source, said) => {
  const run = await runCli([
    'test',
    tempFile(blocked('/a')),
    '--command',
    reader(source),
    '--timeout',
    said === 'Timed out' ? '1' : '30',
  ]);
  expect(run).toMatchObject({ code: 1, stdout: expect.stringContaining(said) });
});

const laughs = Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join('\n');
test.each([
  ['a misspelt key', blocked('/a').replace('blocked', 'bloked'), /:3:3: Unknown key "bloked". Did you mean "blocked"/],
  ['an unquoted star', blocked('*.pdf'), /:3:13: .*quote it/],
  ['no expectation', blocked(''), /expects nothing/],
  ['no cases', '', /no cases/],
  ['UTF-16 with no mark', Buffer.from(blocked('/a'), 'utf16le'), /Save the file as UTF-8/],
  ['aliases that multiply', `a0: &a0 x\n${laughs}`, /expands to more than/],
  ...['<<: 3', '<<:', '<<: [{ a: 1 }, 2]', '<<: !!set { 1 }', '! <<: 1'].map((merge) => [
    `the merge ${merge}`,
    `version: 1\n${merge}`,
    /:2:\d: "<<" copies keys/,
  ]),
  ['a merged key that is unknown', 'version: 1\n<<: [&x { case: 1 }, *x]', /Unknown key "case"/],
  ['deep nesting', '['.repeat(10_000), /nested more than/],
])('%s is exit 2, with its cause', async (_, content, message) => {
  expect(await runCli(['test', tempFile(content)])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});
