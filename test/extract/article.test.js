import fc from 'fast-check';
import { extractArticle } from 'mayfetch/extract';
import { describe, expect, test } from 'vitest';
import { holds, pieces } from '../support/property.js';

const FIRST = `The river rose in the night. ${'Nobody in the valley had seen it so high. '.repeat(5)}`.trim();
const SECOND = `By noon it had fallen again. ${'The bridge held, and the road was soon open. '.repeat(5)}`.trim();
const TEXT = `${FIRST}\n\n${SECOND}`;
const BODY = `<p>${FIRST}</p><p>${SECOND}</p>`;
const PROSE = `<p>${'These words are no part of the story. '.repeat(30)}</p>`;
const TITLE = '<h1>The flood</h1>';

const data = (node) => `<script type="application/ld+json">${JSON.stringify(node)}</script>`;
const read = (main, head = '', path = '/flood') =>
  extractArticle({
    url: `https://news.example${path}`,
    headers: {},
    body: `<html lang="en"><head><title>The flood - News</title>${head}</head>
      <h1 class="site-title"><a href="/">News</a></h1><nav><a href="/world">World</a></nav>${main}<footer>${PROSE}</footer>`,
  });
const post = (front, body = BODY) => `<article>${TITLE}${front}<div>${body}</div></article>`;

test('an article has a title, an author, a date, text and Markdown', async () => {
  const front = '<p class="byline">By Ann Lee</p><time datetime="2026-03-04T10:00:00Z">Wednesday</time>';
  const figure = '<figure><img src="/f.jpg" alt="Water"><figcaption>The bridge</figcaption></figure>';
  expect(await read(post(front, `<p>${FIRST}</p>${figure}<p>${SECOND} <a href="/map">A map</a>.</p>`))).toEqual({
    title: 'The flood',
    author: 'Ann Lee',
    published: '2026-03-04T10:00:00Z',
    text: `${TEXT} A map.`,
    markdown: `${FIRST}\n\n![Water](https://news.example/f.jpg)\n\nThe bridge\n\n${SECOND} [A map](https://news.example/map).`,
  });
});

test("a title is without the heading's link to itself", async () => {
  expect((await read(`<h1>The flood<a href="#flood">¶</a></h1>${BODY}`)).title).toBe('The flood');
});

test('a form to log in is no article', async () => {
  const body = '<title>Log in</title><h1>Log in</h1><form><label>Name</label><input><button>Go</button></form>';
  const found = await extractArticle({ url: 'https://news.example/', headers: {}, body });
  expect(found).toEqual({ title: null, author: null, published: null, text: null, markdown: null });
});

describe("an article's text", () => {
  test.each([
    ['longer comments', `${post('')}<div id="comments">${PROSE}${PROSE}</div>`],
    ['a sidebar', `${post('')}<div class="sidebar">${PROSE}</div>`],
    [
      'wrappers named like a sidebar',
      `${TITLE}<div class="rail"><div class="rail-a"><div class="rail-b"><div>${BODY}</div></div></div></div>`,
    ],
    ['two parts', `${TITLE}<div><div class="part"><p>${FIRST}</p></div><div class="part"><p>${SECOND}</p></div></div>`],
    ['a table for its layout', `<table><tr><td><a href="/">Home</a></td><td>${TITLE}${BODY}</td></tr></table>`],
  ])('is found on a page with %s', async (_, main) => {
    expect(await read(main)).toMatchObject({ text: TEXT, markdown: TEXT });
  });

  test.each([
    ['buttons for sharing', '<div class="share">Tell a friend about this.</div>'],
    ['an advertisement', '<p>Advertisement</p>'],
    ['a pointer', '<p>Read more: <a href="https://other.example/">The drought of last year</a></p>'],
    ['an appeal', '<p>Like what you read? <a href="/join">Sign up</a> for our newsletter today.</p>'],
    ['a list of other stories', '<ul><li><a href="/a">The drought of last year</a><li><a href="/b">The storm</a></ul>'],
    ['hidden text', '<p hidden>Thank you for voting.</p>'],
  ])('leaves out %s', async (_, clutter) => {
    expect((await read(post('', `<p>${FIRST}</p>${clutter}<p>${SECOND}</p>`))).text).toBe(TEXT);
  });

  test('has paragraphs where the page has only line breaks', async () => {
    expect((await read(post('', `${FIRST}<br><br>${SECOND}`))).text).toBe(TEXT);
  });

  test.each([
    ['a cell', `<td>${BODY}</td>`],
    ['a row', `<td>${FIRST}</td><td>${SECOND}</td>`],
    ['two rows', `<td>${FIRST}<tr><td>${SECOND}`],
  ])('is Markdown with no table when it fills %s', async (_, cells) => {
    expect((await read(`${TITLE}<table><tr>${cells}</table>`)).markdown).toBe(TEXT);
  });

  test('keeps headings, lists, tables and the spacing of code', async () => {
    const more = `<h2 id="related-work">Levels</h2><ul><li>One<li>Two</ul><table><tr><th>Day<th>Metres<tr><td>1<td>4</table>
      <pre>if (high)\n  <span class="comment">// run</span></pre>`;
    const { text, markdown } = await read(post('', BODY + more));
    expect(text).toBe(`${TEXT}\n\nLevels\n\nOne\nTwo\n\nDay Metres\n1 4\n\nif (high)\n  // run`);
    expect(markdown).toContain('| Day | Metres |');
  });
});

test.each([
  ['data', '', data({ '@type': 'NewsArticle', author: [{ name: 'Ann Lee' }, { name: 'Bo Ek' }] }), 'Ann Lee, Bo Ek'],
  [
    'a link, over the owner in the head',
    '<a rel="author" href="/ann">Ann Lee</a>',
    '<meta name="author" content="News Ltd">',
    'Ann Lee',
  ],
  ['a plain line', '<div>Posted by Ann Lee on 4 March 2026</div>', '', 'Ann Lee'],
  ['nothing but an address', '', '<meta property="article:author" content="https://social.example/ann">', null],
])('the author is read from %s', async (_, front, head, author) => {
  expect((await read(post(front), head)).author).toBe(author);
});

test.each([
  ['data', ['', data({ '@type': 'BlogPosting', datePublished: '2026-03-04' })], '2026-03-04'],
  ['the head', ['', '<meta property="article:published_time" content="2026-03-04">'], '2026-03-04'],
  ['a line, and not its update', ['<div>Updated 9 March 2026</div><div>March 4, 2026</div>'], '2026-03-04'],
  ['the address', ['', '', '/2026/03/04/flood'], '2026-03-04'],
  ['no relative date', ['<div class="date">2 days ago</div>'], null],
])('the date is read from %s', async (_, [front, ...rest], published) => {
  expect((await read(post(front), ...rest)).published).toBe(published);
});

test("a comment's author and date are not the article's", async () => {
  const comment =
    '<ol class="comments"><li><b class="author">Bo Ek</b><time datetime="2026-03-05">Thursday</time></ol>';
  expect(await read(post('') + comment)).toMatchObject({ text: TEXT, author: null, published: null });
});

test('any markup gives tidy text or none', async () => {
  const tags = ['<div>', '</div>', '<table>', '<tr>', '<td>', '<li>', '<br>', '<a href="//[">', '<time>', '<h2>'];
  await holds(
    fc.asyncProperty(
      pieces([...tags, TITLE, BODY, FIRST, data({ '@type': 'Article', author: [[]] })], 12),
      async (main) => {
        expect((await read(main)).text ?? 'none').not.toMatch(/^$|^\s|\s$|\n{3}/);
      },
    ),
    60,
  );
});
