import fc from 'fast-check';
import { html, parse } from 'parse5';
import { expect, test } from 'vitest';
import { selectAll } from '../../dist/extract/css.js';
import { holds, pieces } from '../support/property.js';
import { describeWithData } from '../support/shared.js';
import { page, savedPages } from './pages.js';

/** One line for each node of parse5's own tree, less what `template` and `noscript` hold. */
function standardLines(node, depth = 0, lines = []) {
  const isInert = node.tagName === 'noscript' && node.namespaceURI === html.NS.HTML;
  for (const child of isInert ? [] : node.childNodes) {
    if (child.nodeName === '#documentType') lines.push(`${depth} doctype ${child.name}`);
    else if (!child.tagName) lines.push(`${depth} ${child.nodeName} ${child.value ?? child.data}`);
    else {
      const written = ({ prefix, name }) =>
        (prefix ? `${prefix}:` : '') + name.replace(/[A-Z]/g, (c) => c.toLowerCase());
      const attribs = Object.fromEntries(child.attrs.map((each) => [written(each), each.value]));
      lines.push(`${depth} ${child.namespaceURI} ${child.tagName} ${JSON.stringify(attribs)}`);
      standardLines(child, depth + 1, lines);
    }
  }
  return lines;
}

function ourLines(node, depth = 0, lines = []) {
  for (const [at, child] of node.children.entries()) {
    const { parent, prev, next } = child;
    if (parent !== node || prev !== (node.children[at - 1] ?? null) || next !== (node.children[at + 1] ?? null))
      lines.push('a broken link');
    if (child.type === 'directive') lines.push(`${depth} doctype ${child['x-name']}`);
    else if (!child.attribs) lines.push(`${depth} #${child.type} ${child.data}`);
    else {
      lines.push(`${depth} ${child.namespace} ${child.name} ${JSON.stringify(child.attribs)}`);
      ourLines(child, depth + 1, lines);
    }
  }
  return lines;
}

const elementsBelow = ({ children }) =>
  children.flatMap((child) => (child.attribs ? [child, ...elementsBelow(child)] : []));

function expectStandardTree(body, name) {
  const { root, encoding } = page(body, typeof body === 'string' ? {} : { 'content-type': 'text/html;charset=utf-8' });
  const ours = ourLines(root);
  const standard = standardLines(parse(typeof body === 'string' ? body : new TextDecoder(encoding).decode(body)));
  const at = standard.findIndex((line, place) => line !== ours[place]);
  expect([ours[at], ours.length], name).toEqual([standard[at], standard.length]);
  const inOrder = elementsBelow(root);
  expect(root.elements.length, name).toBe(inOrder.length);
  expect(
    inOrder.findIndex((each, place) => each !== root.elements[place] || each.startIndex !== place),
    name,
  ).toBe(-1);
}

const tags = (names) => names.split(' ').flatMap((name) => [`<${name}>`, `</${name}>`]);
const TEXT = [
  'x',
  ' ',
  '\n',
  '\r\n',
  '\r',
  '\0',
  'é茶',
  '&amp;',
  '&not',
  '&#10;',
  '&#13;',
  '&#0;',
  '&am',
  'p;',
  '<',
  '>',
];
const PIECES = {
  'misnested tags': [
    ...tags('div p ul li b i a nobr span h1 form button table tr td caption colgroup select option template body html'),
    ...['<col>', '<br>', '</br>', '<input type=HIDDEN>', '<input>', '<body id=a>', '<html lang=de>', '<frameset>'],
    ...['<!doctype html>', '<!---->', 'x', ' ', ' y ', '<pre>\n', '<head>', '<meta>', '<script>a</script>'],
  ],
  'formatting that is reopened': ['<b>', '<b >', '<b/>', '<b a=1 c>', `<b c="" A='1'>`, '<b a=2>', '<p>', '</b>', 'x'],
  attributes: [...`<a <A </a <é > /> / = " ' b B c= __proto__ &amp &copy= &#x41`.split(' '), '\t', '\f', '\v', ...TEXT],
  'comments and doctypes': [
    ...'<!-- --> --!> - ! <! <? </ </> <!DOCTYPE <p><table> html PUBLIC " <![CDATA[ ]]>'.split(' '),
    ...TEXT,
  ],
  'scripts and raw text': [
    ...tags('script SCRIPT style title textarea noscript iframe xmp'),
    ...['<script>', '<script ', '</script', '</style', '<!--', '-->', '-', '/', '<plaintext>', '<p><b></p>', ...TEXT],
  ],
  'text in every place': [...tags('head body html table tr select pre colgroup frameset svg b template'), ...TEXT],
  'SVG and MathML': [
    ...tags('svg math foreignObject title script style mi p font noscript template table'),
    ...['<svg/>', '<g/>', '<g a=b/>', '<g / >', '<use xlink:href=a viewBox="b"/>', '<font size=1>', '<![CDATA[', ']]>'],
    ...['<annotation-xml encoding=text/html>', '<annotation-xml>', 'x', ' ', '\0', '&lt;'],
  ],
};

test.each(Object.entries(PIECES))("%s: the tree is parse5's, from text and from bytes", (_, list) => {
  holds(
    fc.property(pieces(list, 16), (soup) => {
      // The standard has a U+FFFD for each NUL in foreign content. parse5 gives one for both where only a CDATA mark parts two.
      fc.pre(!/\0(?:<!\[CDATA\[|\]\]>)+\0/.test(soup));
      expectStandardTree(soup);
      expectStandardTree(Buffer.from(soup));
    }),
    1000,
  );
});

const IN_A_BODY = {
  'blocks and lists': [
    ...tags('div p ul ol li dl dd dt h1 h2 button span x-y table td form'),
    '<hr>',
    '<p/>',
    '<!---->',
  ],
  formatting: [
    ...tags('a b i p div button td object'),
    '<b>',
    '<b>',
    '<b a=1>',
    '<a href=a>',
    '<table>',
    '<img>',
    '<B>',
  ],
  drawings: [
    ...tags('svg g clipPath foreignObject desc a p span math mi'),
    '<svg/>',
    '<path/>',
    '<br/>',
    '<![CDATA[y]]>',
  ],
  'parts with rules of their own': [
    ...tags('div b li template select option pre table caption tr noscript body'),
    ...['<script>a</script>', '<meta>', '<input>', '<source>', '\n', '\0'],
  ],
};

test.each(Object.entries(IN_A_BODY))("%s in a body, well nested or not: the tree is parse5's", (_, list) => {
  const { nested } = fc.letrec((tie) => ({
    nested: fc.array(fc.oneof({ maxDepth: 5 }, fc.constantFrom(...list, 'x'), tie('element')), { maxLength: 3 }),
    element: fc
      .tuple(fc.constantFrom(...list.filter((tag) => /^<\w[^/]*$/.test(tag))), tie('nested'))
      .map(([tag, inside]) => `${tag}${inside.join('')}</${/[\w-]+/.exec(tag)}>`),
  }));
  const soups = fc.oneof(
    pieces([...list, 'x'], 24),
    nested.map((parts) => parts.join('')),
  );
  holds(
    fc.property(soups, (soup) => expectStandardTree(`x${soup}y`)),
    1000,
  );
});

test('a class is found however the attributes are written', () => {
  const parts = [
    ' ',
    ' class',
    ' CLASS',
    'class',
    '=',
    '="a"',
    "='b a'",
    '"',
    "'",
    'a',
    '&#97;',
    '/',
    '\n',
    ' id',
    's',
  ];
  holds(
    fc.property(pieces(parts, 8), (soup) => {
      const html = `<p ${soup} >`;
      const having = page(html).root.elements.filter(({ attribs }) => attribs.class?.split(/\s/).includes('a'));
      expect(selectAll('.a', page(html).root)).toHaveLength(having.length);
    }),
    2000,
  );
});

test("broken UTF-8 gives parse5's tree too", () => {
  const bytes = pieces(
    ['\xef\xbb\xbf', '\xe8', '\x8c', '\xb6', '\xc3', '\xa0', '\x85', ...'<a = " > <!-- <style> &'.split(' '), ' '],
    12,
  );
  holds(
    fc.property(bytes, (soup) => expectStandardTree(Buffer.from(soup, 'latin1'))),
    1000,
  );
});

test('a tag may have millions of attributes', () => {
  const [, body] = page(`<body ${'a '.repeat(3e6)}b=c>`).root.children[0].children;
  expect({ ...body.attribs }).toEqual({ a: '', b: 'c' });
}, 60_000);

describeWithData('saved pages', () => {
  test("each has parse5's tree", { timeout: 240_000 }, () => {
    for (const { name, body } of savedPages()) expectStandardTree(body, name);
  });
});
