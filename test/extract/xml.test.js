import { expect, test } from 'vitest';
import { failure } from '../project/support.js';
import { fieldValue, graphOf, read } from './project.js';

const RSS = `<?xml version="1.0"?><?xml-stylesheet href="a.xsl"?>
<rss xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>News</title><atom:link rel="next" href="?p=2"/>
<item><title>Fish &amp; <![CDATA[<chips>]]></title><link>
  https://shop.example/a/1
</link><dc:creator>Ann</dc:creator><pubDate>Wed, 04 Mar 2026 09:05:00 +0100</pubDate><enclosure url="/1.mp3"/>
<description>&lt;p>One &lt;b>two&lt;/b>&lt;/p></description></item></channel></rss>`;

test.each(['application/rss+xml', 'text/html', ''])('an RSS feed served as %j', async (type) => {
  const fields = {
    title: 'title',
    url: { css: 'link', type: 'url' },
    by: 'dc\\:creator',
    on: { css: 'pubDate', type: 'date' },
    audio: { css: 'enclosure', attribute: 'url', type: 'url' },
    text: { css: 'description', stripTags: true },
    markdown: { css: 'description', type: 'markdown' },
  };
  const follow = [{ css: 'atom\\:link[rel=next]', page: 'list' }];
  expect(
    await read({ each: [{ css: 'item', fields }], follow }, RSS, { headers: { 'content-type': type } }),
  ).toMatchObject({
    records: [
      {
        title: 'Fish & <chips>',
        url: 'https://shop.example/a/1',
        by: 'Ann',
        on: '2026-03-04T09:05:00+01:00',
        audio: 'https://shop.example/1.mp3',
        text: 'One two',
        markdown: 'One **two**',
      },
    ],
    links: [{ url: 'https://shop.example/a/list?p=2' }],
  });
});

test("a feed's entries are followed, by xml:base where there is one", async () => {
  const type = 'each: [{ css: "item, entry", fields: { title: title }, follow: [{ css: link, page: item }] }]';
  const atom = `<feed xml:base="/b/"><entry xml:base="c/"><title type="html">A &amp;amp; &lt;i>B&lt;/i></title><link href="1"/></entry></feed>`;
  expect((await read(type, atom)).links).toMatchObject([
    { url: 'https://shop.example/b/c/1', inherited: { title: 'A & B' } },
  ]);
  expect((await read(type, RSS)).links).toMatchObject([{ url: 'https://shop.example/a/1' }]);
});

test('names are matched in any case, and mean nothing that they mean in HTML', async () => {
  const xml = '<?xml version="1.0"?><Shop><Table inStock="y"><Style>Oak</Style> <Link/><Meta>4</Meta></Table></Shop>';
  const type = 'fields: { a: "Table[inStock=y] > Style", b: { css: Table, attribute: inStock }, c: table > meta }';
  expect((await read(type, xml)).records).toEqual([{ a: 'Oak', b: 'y', c: '4' }]);
});

test('its declared encoding is used', async () => {
  expect(
    await fieldValue('b', Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?><a><b>é</b></a>', 'latin1')),
  ).toBe('é');
});

test('no entity that it declares is expanded', async () => {
  const xml = `<?xml version="1.0"?><!DOCTYPE a [<!ENTITY x "xx"><!ENTITY y "&x;&x;"><!ENTITY z SYSTEM "z.txt">]><a><b>&y; &z; &#233;</b></a>`;
  expect(await fieldValue('b', xml)).toBe('&y; &z; é');
});

test('a feed that is cut short gives nothing', async () => {
  expect(await read('fields: { t: title }', RSS.slice(0, -30))).toMatchObject({
    page: { defect: 'malformed' },
    records: [],
  });
});

test('XHTML is HTML', async () => {
  const body =
    '<?xml version="1.0"?>\n<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0//EN" ""><html><p>a&nbsp;&eacute;<br></html>';
  expect(await fieldValue('p', body, { headers: { 'content-type': 'text/xml' } })).toBe('a é');
});

test('a prefix without its backslash is explained', async () => {
  expect((await failure(graphOf('fields: { by: "dc:creator" }'))).message).toContain('dc\\:creator');
});

test.each([
  ['en', 'Thu, 05 Jan 17 13:34:52 GMT', '2017-01-05T13:34:52Z'],
  ['pt-br', 'Seg, 24 Set 2018 19:42:40 -0300', '2018-09-24T19:42:40-03:00'],
])('a feed in %s has the date %s', async (language, date, expected) => {
  const feed = `<rss><channel><language>${language}</language><pubDate>${date}</pubDate></channel></rss>`;
  expect(await fieldValue('{ css: pubDate, type: date }', feed)).toBe(expected);
});
