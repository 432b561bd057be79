// Each project in examples/projects, run by the command against the real software that it is written for.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { describeWithManual, MANUAL, startManual } from '../sites/manual.js';
import { describeWithNext, PRODUCTS, startNext } from '../sites/next.js';
import { runCli } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { ROOT } from './node.js';

const EXAMPLES = join(ROOT, 'examples/projects');
/** What the examples leave to their user. */
const ANSWERS = `
rate: { interval: 0s, basis: The site is ours. }
review:
  access: { status: clear, note: Open. }
  terms: { status: clear, note: Ours. }
  dataRights: { status: clear, note: Ours., personalData: false }
`;

/** Points an example at the site. Gives a function that runs it, and gives its export with these flags. */
function example(name, site) {
  const cwd = tempFolder();
  for (const file of readdirSync(EXAMPLES).filter((file) => file.startsWith(`${name}.`))) {
    const text = readFileSync(join(EXAMPLES, file), 'utf8').replace(/https:\/\/\w+\.example\.com/g, site.origin);
    if (file.endsWith('.yaml')) writeFileSync(join(cwd, 'mayfetch.yaml'), text + ANSWERS);
    else writeFileSync(join(cwd, file), text);
  }
  return async (...flags) => {
    const { code, stdout, stderr } = await runCli(['run'], { cwd });
    expect(code, stdout + stderr).toBe(0);
    return JSON.parse((await runCli(['export', '--format', 'json', ...flags], { cwd })).stdout);
  };
}

describeWithNext('a Next.js shop', () => {
  let shop;
  beforeAll(async () => {
    shop = await startNext();
  });

  test('its embedded data gives every variant', async () => {
    expect(await example('nextjs', shop)()).toEqual(
      PRODUCTS.flatMap(({ name, variants }) => variants.map((variant) => ({ name, ...variant }))),
    );
  });
});

describeWithManual("Python's manual", () => {
  test('every page of its tutorial becomes Markdown', async () => {
    const manual = await startManual();
    const records = await example('docs-as-markdown', manual)();
    const pages = readdirSync(join(MANUAL, 'tutorial')).map((name) => manual.url(`/tutorial/${name}`));
    expect(records.map(({ url }) => url).sort()).toEqual(pages.sort());
    for (const { title, markdown } of records) {
      expect(markdown.split('\n')[0].replaceAll('\\', '')).toBe(`# ${title}`);
      expect(markdown).not.toContain('¶');
    }
    const { markdown } = records.find(({ url }) => url.endsWith('/controlflow.html'));
    expect(markdown).toContain('>>> for w in words:\n...     print(w, len(w))\n');
    expect(markdown).toContain(`](${manual.url('/reference/compound_stmts.html#while')})`);
  });
});
