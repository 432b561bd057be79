// Does what docs/tutorial.md says, block by block, and holds it to what the page promises.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { runCli, startCli } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { freePort } from '../support/ports.js';
import { ROOT } from './node.js';

const merged = (before, edit) =>
  before && typeof before === 'object' && typeof edit === 'object'
    ? {
        ...before,
        ...Object.fromEntries(Object.entries(edit).map(([key, value]) => [key, merged(before[key], value)])),
      }
    : edit;

test('the tutorial works as written', { timeout: 180_000 }, async () => {
  const [cwd, port] = [tempFolder(), await freePort()];
  const file = join(cwd, 'mayfetch.yaml');
  const page = readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8').replaceAll('8020', port);
  const seasons = [];
  let shop;
  onTestFinished(() => shop.child.kill());

  async function openShop(args) {
    shop?.child.kill('SIGINT');
    await shop?.done;
    const season = { log: '', said: {} };
    seasons.push(season);
    shop = startCli([...args, '--port', `${port}`]);
    shop.child.stdout.on('data', (text) => {
      season.log += text;
    });
    await vi.waitUntil(() => season.log.includes('The shop is at'), { timeout: 30_000 });
  }

  for (const [, language, block] of page.matchAll(/^```(sh|yaml)\n(.*?)^```/gms)) {
    if (language === 'yaml') writeFileSync(file, stringify(merged(parse(readFileSync(file, 'utf8')), parse(block))));
    for (const line of language === 'sh' ? block.trim().split('\n') : []) {
      const [, command, exit = 0] = /^mayfetch (.*?)(?: +# exits with (\d))?$/.exec(line);
      if (command.startsWith('demo')) await openShop(command.split(' '));
      else {
        const { code, stdout, stderr } = await runCli(command.split(' '), { cwd });
        expect(code, `${line}\n${stdout}${stderr}`).toBe(Number(exit));
        seasons.at(-1).said[command.replace(/ http.*/, '')] = stdout;
      }
    }
  }

  const [usual, sale, redesign] = seasons;
  const chairs = usual.log.match(/(?<=^200 )\/catalog\/item.*/gm);
  expect([chairs.length, new Set(chairs).size]).toEqual([36, 36]);
  expect(usual.log).not.toContain('/trade/');
  expect(usual.said.run).toMatch(/Run \d+ accepted\n +36 records/);
  expect(usual.said.run).not.toMatch(/gaps|found nothing/);
  expect(usual.said.try).toMatch(/stock +"In stock"/);
  expect(usual.said.export.match(/In stock|Sold out/g)).toHaveLength(36);
  expect(sale.said['export --changes'].match(/^(?:added|changed|removed)\b/gm)).toEqual([
    'changed',
    'changed',
    'removed',
  ]);
  expect(sale.log.match(/^304/gm).length).toBeGreaterThan(30);
  expect(redesign.said['repair --write']).toContain('.amount');
  expect(redesign.said.run).toMatch(/Run \d+ accepted\n +35 records/);
  expect(['chairs.xlsx', 'report.html'].map((name) => existsSync(join(cwd, name)))).toEqual([true, true]);
});
