import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { DomUtils, parseDocument } from 'htmlparser2';
import { beforeAll, expect, test } from 'vitest';
import { sheets } from '../../dist/formats/xlsx/sheets.js';
import { tempFile } from '../support/files.js';
import { describeUnless } from '../support/needs.js';
import { onPath } from '../support/programs.js';
import { encoded, tableOf } from './tables.js';

const SOFFICE = onPath('soffice');

/** The column, the value, and its type and text in the spreadsheet. */
const CELLS = [
  ['value', '007', 'string', '007'],
  ['value', '=1+1', 'string', '=1+1'],
  ['value', '<b>&amp; 😀 שלום', 'string', '<b>&amp; 😀 שלום'],
  ['value', 'two\nlines', 'string', 'two\nlines'],
  ['value', '_x000A_ _x005F_', 'string', '_x000A_ _x005F_'],
  ['value', '2026-03-04', 'string', '2026-03-04'],
  ['value', ['a', 1], 'string', '["a",1]'],
  ['value', -3.5, 'float', '-3.5'],
  ['value', 0, 'float', '0'],
  ['value', 4006381333931, 'float', '4006381333931'],
  ['value', 9007199254740991, 'string', '9007199254740991'],
  // LibreOffice keeps a boolean as a number.
  ['value', false, 'float', 'FALSE'],
  ['date', '2026', 'date', '2026'],
  ['date', '2026-03', 'date', '2026-03'],
  ['date', '2026-03-04', 'date', '2026-03-04'],
  ['date', '2026-03-04T10:20', 'date', '2026-03-04 10:20'],
  ['date', '2026-03-04T10:20:31', 'date', '2026-03-04 10:20:31'],
  ['date', '2026-03-04T01:20:31.250+02:00', 'date', '2026-03-03 23:20:31 UTC'],
  ['date', '1851-10-18', 'string', '1851-10-18'],
  ['date', '2026-02-30', 'string', '2026-02-30'],
  ['date', 'soon', 'string', 'soon'],
];

describeUnless(!SOFFICE && 'LibreOffice (apt install libreoffice-calc-nogui)', 'in LibreOffice', () => {
  let rows;
  let notices;

  beforeAll(async () => {
    const records = CELLS.map(([column, value]) => ({ [column]: value }));
    records.push(
      { value: 'a\u0001\u001b\uffff\ud800z' },
      { value: 'x'.repeat(32_767) },
      { value: '😀'.repeat(20_000) },
    );
    const saved = await encoded(tableOf(records, { columns: ['value', 'date'], dateColumns: ['date'] }), 'xlsx');
    const cwd = dirname(tempFile(saved.bytes, 'out.xlsx'));
    const profile = `-env:UserInstallation=${pathToFileURL(join(cwd, 'profile'))}`;
    await promisify(execFile)(SOFFICE, [profile, '--headless', '--convert-to', 'fods', 'out.xlsx'], { cwd });
    const all = DomUtils.getElementsByTagName;
    notices = saved.notices;
    rows = all('table:table-row', parseDocument(readFileSync(join(cwd, 'out.fods'), 'utf8'), { xmlMode: true })).map(
      (row) => ({
        type: all('table:table-cell', row).flatMap(({ attribs }) => attribs['office:value-type'] ?? [])[0],
        text: all('text:p', row).map(DomUtils.textContent).join('\n'),
      }),
    );
  }, 120_000);

  test.each(CELLS.map((cell, index) => [...cell, index]))('the %s %j is a %s', (_column, _value, type, text, index) => {
    expect(rows[index + 1]).toEqual({ type, text });
  });

  test('characters that XML forbids break nothing', () => {
    expect(rows[CELLS.length + 1].text).toMatch(/^a.*z$/);
  });

  test('only a value that no cell can hold is cut, and both the cell and a notice say so', () => {
    expect(rows[CELLS.length + 2].text).toBe('x'.repeat(32_767));
    expect(rows[CELLS.length + 3].text).toBe(`${'😀'.repeat(16_368)}… [cut from 40,000 characters]`);
    expect(notices).toEqual([expect.stringMatching(/^Cut 1 value .* "value" in A25\./)]);
  });
});

test('records past the last row go on in a second sheet, under a frozen header of its own', async () => {
  const notices = [];
  const tails = {};
  const table = tableOf([...Array(1_048_574).fill({}), { n: 1 }, { n: 2 }], { columns: ['n'] });
  for await (const { sheet, xml } of sheets(table, (notice) => notices.push(notice))) {
    tails[sheet] = ((tails[sheet] ?? '') + xml).slice(-2000);
  }
  expect(tails[1]).toMatch(/<c r="A1048576"[^>]*><v>1<\/v><\/c><\/row><\/sheetData>/);
  expect(tails[2]).toMatch(/ySplit="1".*"frozen".*<c r="A1".*>n<.*<c r="A2"[^>]*><v>2<\/v><\/c><\/row><\/sheetData>/s);
  expect(notices).toEqual([expect.stringContaining('spread over 2')]);
});

test('more columns than a sheet holds are refused', async () => {
  const columns = Array.from({ length: 16_385 }, (_, n) => `c${n}`);
  await expect(encoded(tableOf([], { columns }), 'xlsx')).rejects.toThrow('holds 16,384 columns');
});
