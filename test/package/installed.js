import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { tempFolder } from '../support/files.js';
import { exec, ROOT } from './node.js';

const tool = (name) => join(ROOT, 'node_modules/.bin', name);

/** Packs a folder, and installs it outside the checkout for this file's tests, as a user would. */
export function installed(source) {
  const cwd = tempFolder();
  let tarball;

  async function output(program, args, folder = cwd) {
    const { code, stdout, stderr } = await exec(program, args, { cwd: folder });
    expect(code, stdout + stderr).toBe(0);
    return stdout.trim();
  }

  beforeAll(async () => {
    tarball = join(cwd, await output('npm', ['pack', '-s', '--ignore-scripts', '--pack-destination', cwd], source));
    writeFileSync(join(cwd, 'package.json'), '{ "type": "module" }');
    await output('npm', ['install', '--prefix', cwd, '--ignore-scripts', '--prefer-offline', '--no-audit', tarball]);
  });

  test('publint finds no fault in the tarball', async () => {
    expect(await output(tool('publint'), ['run', tarball, '--strict'])).not.toMatch(/errors:|warnings:/i);
  });

  const compile = (...files) =>
    output(tool('tsc'), ['--strict', '--module', 'nodenext', '--skipLibCheck', 'false', '--types', '', ...files]);
  return { cwd, output, compile };
}
