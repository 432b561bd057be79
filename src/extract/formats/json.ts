import type { Row, Value } from '../graph.js';
import { json5 } from '../on-demand.js';

export const MAX_JSON_DEPTH = 200;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
/** In a script: a string, a comment, a word or number, a minified boolean, or a bracket. */
const TOKEN =
  /"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|`[^`\\]*(?:\\.[^`\\]*)*`|\/\/[^\n]*|\/\*.*?(?:\*\/|$)|void 0|-?[\w$.]+|![01]|[[\]{}]/gs;
const ALIASES = new Map([
  ['!0', 'true'],
  ['!1', 'false'],
  ...['undefined', 'void 0', 'NaN', 'Infinity', '-Infinity'].map((word) => [word, 'null'] as const),
]);
/** What may stand before a value. After anything else, a bracket opens a block or an index. */
const LEADS_TO_VALUE = /(?:^|[=(,:;>]|\|\||\breturn)$/;
const ASSIGNED =
  /(?:([\w$.]+)(?:\[["']([^"']+)["']\])?|["']([^"']+)["'])\s*[=:]\s*(?:[\w$.]+\s*\|\|\s*)?(?:JSON\.parse\()?$/;
const GLOBAL = /^(?:window|self|globalThis)\./;

export const isObject = (value: Value | undefined): value is Row =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** An integer that a double would round is put in quotes. */
const exact = (token: string): string =>
  token.length > 15 && /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;

/** Strict JSON, with each integer beyond 2^53 as a string of its digits. Undefined if it is broken or too deep. */
export function parseJson(text: string): Value | undefined {
  return attempt(() => JSON.parse(/\d{16}/.test(text) ? text.replace(STRING_OR_NUMBER, exact) : text));
}

/**
 * The objects and lists that a script or an attribute writes out, or those assigned to `variable`. Nothing is run or
 * completed, so one that holds code or is cut short is left out. Unless `isExact`, a key or property of that name counts too.
 * With `isFinal`, an assignment that always runs does away with those before it.
 */
export function jsonIn(script: string, variable?: string, isExact = false, isFinal = false): Value[] {
  if (variable !== undefined && !script.includes(variable.split('.').at(-1) as string)) return [];
  const whole = variable === undefined ? parseJson(script) : undefined;
  if (typeof whole === 'string') return jsonIn(whole);
  if (whole !== undefined) return [whole];

  const found: Value[] = [];
  const before = (at: number) => script.slice(Math.max(0, at - 200), at).trimEnd();
  const isWanted = (at: number) => variable === undefined || assigns(before(at), variable, isExact);
  function add(value: Value | undefined, at: number): void {
    if (isFinal && variable !== undefined && blocks === 0 && replaces(before(at), variable)) found.length = 0;
    found.push(value ?? null);
  }
  let blocks = 0;
  let start = 0;
  let depth = 0;
  let commentEnd = 0;
  for (const { 0: token, index } of script.matchAll(TOKEN)) {
    if (token === '{' || token === '[') {
      if (depth > 0) depth++;
      else if (
        (index - commentEnd < 200 && script.slice(commentEnd, index).trim() === '') ||
        LEADS_TO_VALUE.test(before(index)) ||
        (token === '{' && before(index).endsWith('}'))
      ) {
        if (isWanted(index)) [start, depth] = [index, 1];
      }
      if (depth === 0 && token === '{') blocks++;
    } else if (depth > 0) {
      if ((token === '}' || token === ']') && --depth === 0) add(parseLiteral(script.slice(start, index + 1)), start);
    } else if (token === '}') blocks--;
    else if (token.startsWith('/')) commentEnd = index + token.length;
    else if (/^["']/.test(token) && before(index).endsWith('JSON.parse(') && isWanted(index)) {
      add(parseJson(String(parseLiteral(token))), index);
    }
  }
  return found.filter((value) => value !== null);
}

function assigns(code: string, variable: string, isExact: boolean): boolean {
  const [whole = '', ...parts] = ASSIGNED.exec(code) ?? [];
  const [name, wanted] = [parts.filter(Boolean).join('.'), variable].map((each) => each.replace(GLOBAL, ''));
  return isExact ? name === wanted && whole.includes('=') : `.${name}`.endsWith(`.${wanted}`);
}

/** Whether `code` ends by assigning to the variable under no condition. */
function replaces(code: string, variable: string): boolean {
  const [whole = ''] = ASSIGNED.exec(code) ?? [];
  const isConditional = whole.includes('||') || /(?:[)?:&|>]|\belse)\s*\(?$/.test(code.slice(0, -whole.length));
  return !isConditional && assigns(code, variable, true);
}

function parseLiteral(code: string): Value | undefined {
  const plain = (token: string): string =>
    /^["']/.test(token) ? token.replace(/\\.|[\n\r\u2028\u2029]/gs, escaped) : (ALIASES.get(token) ?? exact(token));
  return parseJson(code) ?? attempt(() => json5().parse(code.replace(TOKEN, plain)));
}

/** Sites often leave raw line breaks in strings. */
const escaped = (part: string): string =>
  part.length > 1 ? part : `\\u${part.charCodeAt(0).toString(16).padStart(4, '0')}`;

function attempt(parse: () => Value): Value | undefined {
  try {
    const value = parse();
    return fits(value, MAX_JSON_DEPTH) ? value : undefined;
  } catch {
    return undefined;
  }
}

function fits(value: Value, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((part) => fits(part, depth - 1));
}
