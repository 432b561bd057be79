import { once } from 'node:events';
import { PassThrough, type Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import type { Table } from '../table.js';
import { otherParts, sheetPath } from './parts.js';
import { sheets } from './sheets.js';

/** An XLSX file, zipped as its rows come. */
export async function* workbook(table: Table, onNotice: (sentence: string) => void): AsyncIterable<Uint8Array> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const stop = new AbortController();

  async function fill(): Promise<void> {
    const entries: PassThrough[] = [];
    for await (const { sheet, xml } of sheets(table, onNotice)) {
      let entry = entries[sheet - 1];
      if (!entry) {
        entries.at(-1)?.end();
        entry = new PassThrough();
        entries.push(entry);
        zip.addReadStream(entry, sheetPath(sheet));
      }
      if (!entry.write(xml)) await once(entry, 'drain', stop);
    }
    entries.at(-1)?.end();
    for (const [path, xml] of Object.entries(otherParts(entries.length))) zip.addBuffer(Buffer.from(xml), path);
    zip.end();
  }

  const filled = fill().catch((error: Error) => output.destroy(error));
  try {
    yield* output;
  } finally {
    // A reader that leaves early closes the table's source too.
    stop.abort();
    await filled;
  }
}
