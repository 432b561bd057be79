import type { Pending } from './cells.js';
import { type DateReading, readDate, settleDate } from './date.js';
import { type DateWords, dateWords } from './date-words.js';

/** Seconds or milliseconds since 1970, from 2001 to 2096. */
const TIMESTAMP = /^[1-3]\d{9}(?:\.\d+|(\d{3}))?$/;

export function readDates(pending: readonly Pending[], fetchedAt: number): void {
  const dates = pending.map((each) => {
    const words = dateWords(each.field.date?.locale ?? each.locale);
    return { ...each, words, reading: timestampIn(each) ?? readDate(each.text, words, fetchedAt) };
  });
  const doubted = new Set<DateWords | null>();
  for (const { reading, words } of dates) {
    if (words?.order && 'byOrder' in reading && !(words.order in reading.byOrder)) doubted.add(words);
  }
  for (const { cell, text, words, reading } of dates) {
    cell.value = settleDate(reading, doubted.has(words) ? null : (words?.order ?? null));
    if ('problem' in reading) cell.flag = { text, problem: reading.problem };
    else if ('byOrder' in reading && cell.value === null) {
      const choices = [...new Set(Object.values(reading.byOrder))].join(' or ');
      const cause = words?.order ? 'the page does not keep to the locale' : 'no locale says which';
      cell.flag = { text, problem: `it could be ${choices}, and ${cause}; give the field one, such as en-US or en-GB` };
    }
  }
}

/** In text for people, ten digits are more likely an id or a telephone number. */
function timestampIn({ field, cell, text }: Pending): DateReading | null {
  const match = cell.isData || field.read?.from === 'attribute' ? TIMESTAMP.exec(text) : null;
  return match && { iso: new Date(Number(text) * (match[1] ? 1 : 1000)).toISOString().replace('.000', '') };
}
