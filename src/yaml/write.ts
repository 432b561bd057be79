import { parseDocument } from 'yaml';

const MAX_INLINE = 100;

export const isKeyed = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A value on one line, as it may stand anywhere, between brackets too. */
export function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (isKeyed(value)) {
    const entries = Object.entries(value).map(([key, inner]) => `${inline(key)}: ${inline(inner)}`);
    return entries.length > 0 ? `{ ${entries.join(', ')} }` : '{}';
  }
  if (typeof value !== 'string') return JSON.stringify(value);
  if (/^[\p{L}\d_./$](?:[\p{L}\d_./$ >+-]*[\p{L}\d_/])?$/u.test(value) && parseDocument(value).toJS() === value)
    return value;
  const hidden = /[\p{C}\u2028\u2029\ufffd]/gu;
  if (/["\\]/.test(value) && value.search(hidden) < 0) return `'${value.replaceAll("'", "''")}'`;
  return JSON.stringify(value).replace(hidden, (found) =>
    found.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}

/** Whether a person would give it lines of its own: it holds other collections, or is long. */
export function needsLines(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  return (
    Object.values(value).some((inner) => typeof inner === 'object' && inner !== null) ||
    inline(value).length > MAX_INLINE
  );
}

/** A collection's entries, one under another. */
export function blockLines(value: object): string[] {
  if (Array.isArray(value)) {
    return value.flatMap((item) =>
      (needsLines(item) ? blockLines(item) : [inline(item)]).map((line, at) => (at === 0 ? '- ' : '  ') + line),
    );
  }
  return Object.entries(value).flatMap(([key, inner]) =>
    needsLines(inner)
      ? [`${inline(key)}:`, ...blockLines(inner).map((line) => `  ${line}`)]
      : [`${inline(key)}: ${inline(inner)}`],
  );
}
