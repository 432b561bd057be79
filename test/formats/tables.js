import { buffer } from 'node:stream/consumers';
import { encodeTable } from '../../dist/formats/encode.js';

export function tableOf(rows, rest) {
  async function* batches() {
    yield [];
    yield rows;
  }
  return { columns: Object.keys(rows[0] ?? {}), batches: batches(), ...rest };
}

/** Gives `{ bytes, text, notices }`. */
export async function encoded(table, format, to = 'file') {
  const notices = [];
  const bytes = await buffer(encodeTable(table, format, { to, onNotice: (notice) => notices.push(notice) }));
  return { bytes, text: bytes.toString(), notices };
}
