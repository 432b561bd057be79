import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectAt } from '../report/history.js';

test('a file of records in the place of the project is pointed to --output', async () => {
  const { cli } = await projectAt();
  expect(await cli('export', 'prices.csv')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('put --output before "prices.csv"'),
  });
});

test('CSV under the extension of another format is pointed out, unless it was asked for', async () => {
  const { add, cli, folder } = await projectAt();
  await add({ records: [{ name: 'chair' }] });
  expect(await cli('export', '-o', 'a.xls')).toMatchObject({ code: 0, stderr: expect.stringContaining('holds CSV') });
  expect(readFileSync(join(folder, 'a.xls'), 'utf8')).toContain('chair');
  expect(await cli('export', '-o', 'b.xls', '--format', 'csv')).toMatchObject({ code: 0, stderr: '' });
});
