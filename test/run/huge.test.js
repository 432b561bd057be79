import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectAt } from '../report/history.js';
import { runCli } from '../support/cli.js';

test('records of 3 MB are exported a few at a time, in a heap that cannot hold them all', async () => {
  const { add, folder } = await projectAt();
  const text = 'x'.repeat(3e6);
  await add({ records: Array.from({ length: 30 }, () => ({ text })) });
  const env = { NODE_OPTIONS: '--max-old-space-size=70' };
  expect(await runCli(['export', '-o', 'out.csv'], { cwd: folder, env })).toMatchObject({ code: 0, stderr: '' });
  expect(statSync(join(folder, 'out.csv')).size).toBeGreaterThan(30 * 3e6);
  expect(readdirSync(folder).filter((name) => name.endsWith('.tmp'))).toEqual([]);
});
