// Installs the package outside the checkout, as a user would, and uses it on the Node that runs this.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installed } from './installed.js';
import { ROOT } from './node.js';

const { cwd, output, compile } = installed(ROOT);
const mayfetch = join(cwd, 'node_modules/.bin/mayfetch');

test('mayfetch demo runs to its report', async () => {
  expect(await output(mayfetch, ['demo', '--dir', 'demo'])).toContain('.html');
  expect(existsSync(join(cwd, 'demo/mayfetch.yaml'))).toBe(true);
});

test('mayfetch lab serves the page', async () => {
  const lab = spawn(mayfetch, ['lab'], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => lab.kill());
  const [url] = /http:\S+/.exec(await once(lab.stdout, 'data'));
  expect(await (await fetch(url)).text()).toContain('python-3.10');
});

test('every entry point compiles with no @types package, and runs', async () => {
  copyFileSync(join(ROOT, 'test/package/consumer.ts'), join(cwd, 'consumer.ts'));
  await compile('consumer.ts');
  expect(await output(process.execPath, ['consumer.js'])).toBe('false,false,false challenge 0');
});

test('require() gives the robots-parser function, and the JSON Schema', async () => {
  const source = "[typeof require('mayfetch/robots-parser'), require('mayfetch/schema.json').type].join()";
  expect(await output(process.execPath, ['--input-type=commonjs', '--print', source])).toBe('function,object');
});
