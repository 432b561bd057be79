import { isDeepStrictEqual as same } from 'node:util';
import {
  isCollection,
  isMap,
  isPair,
  isScalar,
  isSeq,
  type Pair,
  type ParsedNode,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { blockLines, inline, isKeyed, needsLines } from './write.js';

export interface Splice {
  readonly start: number;
  readonly end: number;
  /** Its lines end in \n. */
  readonly text: string;
}

type Entry = ParsedNode | Pair<ParsedNode, ParsedNode | null>;
type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;

/**
 * The smallest change to `source` that takes `node` a step from the value `old` towards `wanted`. The library can print
 * a document again, but not as it was written. The source must be parsed with `keepSourceTokens`.
 */
export function nextSplice(source: string, node: ParsedNode, old: unknown, wanted: unknown): Splice {
  const lineStart = (offset: number) => source.slice(0, offset).lastIndexOf('\n') + 1;
  const lineEnd = (offset: number) => offset + source.slice(offset).search(/\r?\n|$/);
  const indented = (lines: string[], depth: number) => lines.map((line) => `\n${' '.repeat(depth)}${line}`).join('');

  function endOf(entry: Entry): number {
    if (isPair(entry)) return endOf(entry.value ?? entry.key);
    if (isCollection(entry) && !entry.flow) return endOf(entry.items.at(-1) as Entry);
    return source.slice(0, entry.range[1]).replace(/[ \t\r\n]+$/, '').length;
  }

  /** With its dash, if it has one. */
  function startOf({ items, srcToken }: Collection, at: number): number {
    const dashes = srcToken?.type === 'block-seq' && srcToken.items.flatMap(({ start }) => start);
    const dash = dashes ? dashes.filter(({ type }) => type === 'seq-item-ind')[at] : undefined;
    const entry = items[at] as Entry;
    return dash?.offset ?? (isPair(entry) ? entry.key : entry).range[0];
  }
  const columnOf = (parent: Collection) => startOf(parent, 0) - lineStart(startOf(parent, 0));

  function insert(parent: Collection, at: number, entries: object): Splice {
    const before = parent.items[at - 1];
    const place = before ? (parent.flow ? endOf(before) : lineEnd(endOf(before))) : startOf(parent, 0);
    const depth = columnOf(parent);
    const [flow, block] = [inline(entries).slice(1, -1).trim(), indented(blockLines(entries), depth)];
    const first = parent.flow ? `${flow}, ` : block.trimStart() + indented([''], depth);
    return { start: place, end: place, text: before ? (parent.flow ? `, ${flow}` : block) : first };
  }

  function remove(parent: Collection, at: number): Splice {
    const [start, end] = [startOf(parent, at), endOf(parent.items[at] as Entry)];
    if (source.slice(lineStart(start), start).trim() === '' && !parent.flow) {
      const next = source.indexOf('\n', end) + 1;
      return next > 0
        ? { start: lineStart(start), end: next, text: '' }
        : { start: source.slice(0, start).replace(/\r?\n *$/, '').length, end: source.length, text: '' };
    }
    return at + 1 < parent.items.length
      ? { start, end: startOf(parent, at + 1), text: '' }
      : { start: endOf(parent.items[at - 1] as Entry), end, text: '' };
  }

  function replace(target: ParsedNode, value: unknown, parent: Collection | null): Splice {
    const [start, end] = [target.range[0], endOf(target)];
    const isBlank = end <= start;
    const gap = source.slice(0, start).replace(/[ \t\r\n]+$/, '').length;
    const isEmpty = isBlank || (isCollection(target) && target.items.length === 0);
    if (isEmpty && needsLines(value) && parent && !parent.flow) {
      const comment = source.slice(end, lineEnd(end));
      return { start: gap, end: lineEnd(end), text: comment + indented(blockLines(value), columnOf(parent) + 2) };
    }
    if (isBlank) return { start: gap, end: gap, text: ` ${inline(value)}` };
    if (!parent || !isCollection(target) || target.flow) return { start, end, text: inline(value) };
    // It moves up beside its key, unless a comment is there. A list may stand level with its key, which a value may not.
    const isFree = !source.slice(lineStart(gap), gap).includes('#');
    return isFree ? { start: gap, end, text: ` ${inline(value)}` } : { start, end, text: `  ${inline(value)}` };
  }

  function inMap(map: YAMLMap.Parsed, from: Record<string, unknown>, to: Record<string, unknown>): Splice | null {
    const placeOf = (name: string) => map.items.findIndex(({ key }) => isScalar(key) && String(key.value) === name);
    const changed = Object.entries(to).find(([name, value]) => !Object.hasOwn(from, name) || !same(from[name], value));
    if (!changed) {
      const at = placeOf(Object.keys(from).find((name) => !Object.hasOwn(to, name)) as string);
      return at < 0 || map.items.length === 1 ? null : remove(map, at);
    }
    const [name, value] = changed;
    const pair = map.items[placeOf(name)];
    if (!pair) return insert(map, map.items.length, { [name]: value });
    return pair.value && visit(pair.value, from[name], value, map);
  }

  function inList(list: YAMLSeq.Parsed, from: unknown[], to: unknown[]): Splice | null {
    const differs = from.findIndex((item, at) => !same(item, to[at]));
    const at = differs < 0 ? from.length : differs;
    if (to.length > from.length) return insert(list, at, [to[at]]);
    if (to.length < from.length) return from.length === 1 ? null : remove(list, at);
    return visit(list.items[at] as ParsedNode, from[at], to[at], list);
  }

  function visit(target: ParsedNode, from: unknown, to: unknown, parent: Collection | null): Splice {
    const isFilled = isCollection(target) && target.items.length > 0;
    return (
      (isFilled && isMap(target) && isKeyed(from) && isKeyed(to) && inMap(target, from, to)) ||
      (isFilled && isSeq(target) && Array.isArray(from) && Array.isArray(to) && inList(target, from, to)) ||
      replace(target, to, parent)
    );
  }

  return visit(node, old, wanted, null);
}
