import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as whole from 'mayfetch';
import { expect, onTestFinished, test } from 'vitest';
import { describeWithChromium, launchChromium } from '../support/browser.js';
import { serve } from '../support/server.js';
import { installed } from './installed.js';
import { ROOT } from './node.js';

const { cwd, output, compile } = installed(join(ROOT, 'dist/mayfetch-robots'));
const folder = join(cwd, 'node_modules/mayfetch-robots');
const TEXT = 'User-agent: *\nDisallow: /~ann/\nDissallow: /*.pdf$\nAllow: /~ann/press';

test('it is one package, and takes under 150 kB of disk', () => {
  expect(readdirSync(join(cwd, 'node_modules')).filter((name) => name[0] !== '.')).toEqual(['mayfetch-robots']);
  const sizes = ['.', ...readdirSync(folder, { recursive: true })].map((name) => statSync(join(folder, name)).size);
  expect(sizes.reduce((sum, size) => sum + Math.ceil(size / 4096) * 4096, 0)).toBeLessThan(150_000);
});

test("it has the root entry's exports, and gives their answers", async () => {
  const small = await import(pathToFileURL(join(folder, 'index.js')));
  const answers = ({ parseRobots, lintRobots, diffRobots }) => [
    parseRobots(TEXT).forAgent('ExampleBot').explain('/%7Eann/notes'),
    lintRobots(TEXT),
    diffRobots(parseRobots(TEXT), parseRobots('User-agent: *\nDisallow: /cart'), 'ExampleBot'),
  ];
  expect(Object.keys(small).sort()).toEqual(Object.keys(whole).sort());
  expect(answers(small)).toEqual(answers(whole));
  expect(() => small.parseRobots(1)).toThrow(small.MayfetchError);
});

test('TypeScript compiles it for import and for require, with no @types package, and both run', async () => {
  const use = `
    const text = ${JSON.stringify(TEXT)};
    const robot = robotsParser('https://example.com/robots.txt', text);
    console.log(parseRobots(text).forAgent('A').isAllowed('/a.pdf'), robot.isAllowed('https://example.com/'));
    // @ts-expect-error The types are real, and have not decayed to any.
    export const wrong = () => parseRobots(1);`;
  const root = "import { parseRobots } from 'mayfetch-robots';";
  writeFileSync(join(cwd, 'a.mts'), `${root} import robotsParser from 'mayfetch-robots/robots-parser'; ${use}`);
  writeFileSync(join(cwd, 'b.cts'), `${root} import robotsParser = require('mayfetch-robots/robots-parser'); ${use}`);
  await compile('a.mts', 'b.cts');
  for (const file of ['a.mjs', 'b.cjs']) expect(await output(process.execPath, [file])).toBe('false true');
});

describeWithChromium('in a browser', () => {
  test('both entries load as they are, with no bundler', async () => {
    const site = await serve(({ url }) =>
      url.endsWith('.js')
        ? { headers: { 'content-type': 'text/javascript' }, body: readFileSync(join(folder, url)) }
        : 'A page',
    );
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(site.origin);
    const answers = await page.evaluate(`
      Promise.all([import('/index.js'), import('/robots-parser/index.js')]).then(([root, drop], text = ${JSON.stringify(TEXT)}) => [
        root.parseRobots(text).forAgent('ExampleBot').isAllowed('/%7Eann/notes'),
        drop.default('/robots.txt', text).isAllowed('/~ann/press'),
      ])`);
    expect(answers).toEqual([false, true]);
  });
});
