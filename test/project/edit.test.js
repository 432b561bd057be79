import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse, parseDocument, stringify } from 'yaml';
import { editedData, editYaml, editYamlFile } from '../../dist/yaml/edit.js';
import { tempFile } from '../support/files.js';
import { holds, pieces } from '../support/property.js';

describe('editing YAML in place', () => {
  test.each([
    ['sets a value', 'a:   \'x\'   # why\n\nb: "y"\n', { set: ['a'], value: '#z' }, 'a:   "#z"   # why\n\nb: "y"\n'],
    ['sets one in brackets', 'a: {css: x,  b: 1}', { set: ['a', 'css'], value: 'p, q' }, 'a: {css: "p, q",  b: 1}'],
    ['sets an empty one', 'a: # why\nb: 1\n', { set: ['a'], value: 2 }, 'a: 2 # why\nb: 1\n'],
    ['sets a block of text', 'a: |\n  x\nb: 1\n', { set: ['a'], value: 'y' }, 'a: y\nb: 1\n'],
    [
      'changes only what differs',
      'a:\n  b: 1 # c\n  d: 2\n',
      { set: ['a'], value: { b: 1, d: 3 } },
      'a:\n  b: 1 # c\n  d: 3\n',
    ],
    [
      'adds a key',
      'a:\n    b: 1 # c\n# d\ne: 2\n',
      { set: ['a', 'f'], value: { g: 1 } },
      'a:\n    b: 1 # c\n    f: { g: 1 }\n# d\ne: 2\n',
    ],
    ['makes the way', 'a: # c\n', { add: ['a', 'b'], value: { d: 1 } }, 'a: # c\n  b:\n    - { d: 1 }\n'],
    ['adds to a list', 'a:\n- 1 # c\nb: [2]', { add: ['a'], value: 3 }, 'a:\n- 1 # c\n- 3\nb: [2]'],
    ['removes a key with its line', 'a: 1 # c\n# d\nb: 2\n', { remove: ['a'] }, '# d\nb: 2\n'],
    ['removes the key beside a dash', '- a: 1\n  b: 2\n', { remove: [0, 'a'] }, '- b: 2\n'],
    ['removes the last item', 'a:\n  - 1\nb: 2\n', { remove: ['a', 0] }, 'a: []\nb: 2\n'],
    ['removes nothing', 'a: 1\n', { remove: ['b', 'c'] }, 'a: 1\n'],
    ['writes an alias out', 'a: &x { b: 1 }\nc: *x\n', { set: ['c', 'b'], value: 2 }, 'a: &x { b: 1 }\nc: { b: 2 }\n'],
    [
      'overrides a merged key',
      'a: &x { b: 1 }\nc:\n  <<: *x\n',
      { set: ['c', 'b'], value: 2 },
      'a: &x { b: 1 }\nc:\n  <<: *x\n  b: 2\n',
    ],
  ])('%s', (_, before, edit, after) => {
    for (const end of ['\n', '\r\n', '\r'].filter((each) => before.includes('\n') || each === '\n'))
      expect(editYaml(before.replaceAll('\n', end), [edit])).toBe(after.replaceAll('\n', end));
  });

  test('changes an anchor only if its aliases are to change alike', () => {
    const [text, first] = ['a: &x { b: 1 }\nc: *x\n', { set: ['a', 'b'], value: 2 }];
    expect(() => editYaml(text, [first])).toThrow(/anchor/);
    expect(editYaml(text, [first, { set: ['c', 'b'], value: 2 }])).toBe('a: &x { b: 2 }\nc: *x\n');
  });

  test.each([
    ['a: [', { set: ['a'], value: 1 }, /not valid YAML/],
    ['a: 1', { add: ['a'], value: 1 }, /"a" is not a list/],
    ['a: [1]', { set: ['a', 5], value: 1 }, /no place for "a.5"/],
  ])('refuses to edit %j', (text, edit, message) => expect(() => editYaml(text, [edit])).toThrow(message));

  test.each([
    ['UTF-8 with a mark', (text) => Buffer.from(`\ufeff${text}`)],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ])('keeps a file in %s', async (_, encode) => {
    const file = tempFile(encode('a: é\r\n'), 'a.yaml');
    await editYamlFile(file, [{ set: ['b'], value: 'ü' }]);
    expect(readFileSync(file)).toEqual(encode('a: é\r\nb: ü\r\n'));
  });

  test('gives the edited data, whatever the layout', () => {
    const key = fc.constantFrom('a', 'b', 'c d', '1', '#');
    const text = pieces(['a', ' ', '#', ': ', '"', "'", '\n', '-', ',', '1', '.', 'null', '\\', '\u0085'], 4);
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof({ maxDepth: 3 }, text, fc.constant(null), fc.array(tie('value'), { maxLength: 3 }), tie('keyed')),
      keyed: fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
    }));
    const layout = fc.record({
      collectionStyle: fc.constantFrom('any', 'flow'),
      indentSeq: fc.boolean(),
      nullStr: fc.constantFrom('', '~'),
    });
    const pathsIn = (data) =>
      Object.entries(typeof data === 'object' ? (data ?? {}) : {}).flatMap(([name, inner]) =>
        [[], ...pathsIn(inner)].map((rest) => [Array.isArray(data) ? Number(name) : name, ...rest]),
      );
    holds(
      fc.property(value, value, layout, fc.nat(), fc.boolean(), (inner, put, options, pick, removes) => {
        const before = stringify(
          { a: inner, z: 1 },
          { ...options, ...(options.collectionStyle === 'flow' && { nullStr: '~' }) },
        );
        fc.pre(parseDocument(before).errors.length === 0);
        const paths = pathsIn(parse(before));
        const path = paths[pick % paths.length];
        const edit = removes ? { remove: path } : { set: path, value: put };
        const after = editYaml(`# top\n${before}# end\n`, [edit]);
        expect(parse(after)).toEqual(editedData(parse(before), edit));
        expect(after).toMatch(/^# top\n.*# end\n$/s);
      }),
    );
  });
});
