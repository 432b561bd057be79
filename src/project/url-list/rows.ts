import { CsvError, parse } from 'csv-parse/sync';

export interface ListRow {
  readonly line: number;
  readonly cells: readonly string[];
}

export type Refuse = (line: number, message: string) => never;

/** No text holds it, so each line is one cell. */
export const NO_SEPARATOR = '\0';

const EDGES = /^[\s\u200b-\u200f]+|(?<![\s\u200b-\u200f])[\s\u200b-\u200f]+$/g;
/** How programs make Excel keep leading zeros. */
const TEXT_FORMULA = /^="([^"]*)"$/;
/** What is left when a stray quote has run on into later rows. */
const SWALLOWED_ROWS = /^"[^\n]*\n.*:\/\//s;
const UNCLOSED = 'A quote opens here and is not closed. Close it, or remove it.';

/** The rows that hold anything, trimmed. */
export function rowsOf(
  text: Buffer,
  separator: string,
  refuse: Refuse,
  options?: { from_line?: number; to_line?: number; quote?: false },
): ListRow[] {
  const rows: ListRow[] = [];
  let line = options?.from_line ?? 1;
  try {
    parse(text, {
      delimiter: separator,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
      ...options,
      on_record(record: string[], { lines }) {
        if (record.some((cell) => SWALLOWED_ROWS.test(cell))) refuse(line, UNCLOSED);
        const cells = record.map(tidy);
        if (cells.some(Boolean)) rows.push({ line, cells });
        line = lines + 1;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    refuse(line, UNCLOSED);
  }
  return rows;
}

/** The first lines, as a separator would split them. Bad quotes are left for the whole reading to refuse. */
export function sampleOf(text: Buffer, separator: string, lines: number): ListRow[] {
  const giveUp: Refuse = () => {
    throw new SyntaxError();
  };
  try {
    return rowsOf(text, separator, giveUp, { to_line: lines });
  } catch {
    return rowsOf(text, separator, giveUp, { to_line: lines, quote: false });
  }
}

const tidy = (cell: string): string => cell.replace(EDGES, '').replace(TEXT_FORMULA, '$1');
