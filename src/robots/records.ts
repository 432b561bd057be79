import { Field, LineReader } from './lines.js';
import { normalisePattern } from './normalise.js';
import { MAX_ROBOTS_BYTES, readable, type Source } from './source.js';
import type { Rule } from './types.js';

// A record's cell holds its value's start (22 bits), its value's length (6 bits) and its field (4 bits).
const START_SHIFT = 10;
const LENGTH_SHIFT = 4;
const FIELD_MASK = 0xf;
/** In place of a length that does not fit. The start's bits then say where the two offsets are in `#long`. */
const LONG = 0x3f;

/** Reused by every parse of an ordinary file, since a buffer costs more to allocate than a small file to read. */
const scratch = new Int32Array(8192);

function nextRecord(reader: LineReader): boolean {
  while (reader.advance()) if (reader.field !== Field.None && reader.field !== Field.Junk) return true;
  return false;
}

/**
 * A file's `name: value` lines, numbered from 0. Each is one integer that points into the source, and strings are
 * made only on request, so a parsed file costs little more than its text.
 */
export class Records {
  readonly source: Source;
  readonly count: number;
  readonly #cells: Int32Array;
  readonly #long: readonly number[];
  /** Each record's line number and start. Only explanations need them. */
  #places: Int32Array | undefined;

  constructor(source: Source) {
    let cells = scratch;
    let count = 0;
    const long: number[] = [];
    for (const reader = new LineReader(source.text); nextRecord(reader); count++) {
      if (count === cells.length) {
        const full = cells;
        cells = new Int32Array(count * 2);
        cells.set(full);
      }
      const { valueStart, end, field } = reader;
      const fits = end - valueStart < LONG && valueStart < MAX_ROBOTS_BYTES;
      const start = fits ? valueStart : long.push(valueStart, end) - 2;
      cells[count] = (start << START_SHIFT) | ((fits ? end - valueStart : LONG) << LENGTH_SHIFT) | field;
    }
    this.source = source;
    this.count = count;
    this.#cells = cells.slice(0, count);
    this.#long = long.slice();
  }

  field(record: number): Field {
    return ((this.#cells[record] as number) & FIELD_MASK) as Field;
  }

  valueStart(record: number): number {
    const cell = this.#cells[record] as number;
    const start = cell >>> START_SHIFT;
    return ((cell >> LENGTH_SHIFT) & LONG) === LONG ? (this.#long[start] as number) : start;
  }

  end(record: number): number {
    const cell = this.#cells[record] as number;
    const start = cell >>> START_SHIFT;
    const length = (cell >> LENGTH_SHIFT) & LONG;
    return length === LONG ? (this.#long[start + 1] as number) : start + length;
  }

  line(record: number): number {
    return this.#place(record * 2);
  }

  isRule(record: number): boolean {
    const field = this.field(record);
    return field === Field.Allow || field === Field.Disallow;
  }

  value(record: number): string {
    return readable(this.source, this.valueStart(record), this.end(record));
  }

  name(record: number): string {
    return /^[^:]*/.exec(this.#text(record))?.[0].trimEnd() ?? '';
  }

  pattern(record: number): string {
    const { text, encoding } = this.source;
    return normalisePattern(text.slice(this.valueStart(record), this.end(record)), encoding === 'octets');
  }

  rule(record: number): Rule {
    return Object.freeze({
      allow: this.field(record) === Field.Allow,
      pattern: this.pattern(record),
      text: this.#text(record),
      line: this.line(record),
    });
  }

  withField(field: Field): number[] {
    const found: number[] = [];
    for (let record = 0; record < this.count; record++) if (this.field(record) === field) found.push(record);
    return found;
  }

  /** The lines of a field whose value is a URL, as written. */
  links(field: Field): { url: string; line: number }[] {
    return this.withField(field)
      .map((record) => ({ url: this.value(record), line: this.line(record) }))
      .filter(({ url }) => url !== '');
  }

  #text(record: number): string {
    return readable(this.source, this.#place(record * 2 + 1), this.end(record));
  }

  #place(cell: number): number {
    if (!this.#places) {
      this.#places = new Int32Array(this.count * 2);
      for (let reader = new LineReader(this.source.text), used = 0; nextRecord(reader); ) {
        this.#places[used++] = reader.line;
        this.#places[used++] = reader.start;
      }
    }
    return this.#places[cell] as number;
  }
}
