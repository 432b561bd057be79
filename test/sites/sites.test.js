import { expect, test } from 'vitest';
import { describeWithManual, startManual } from './manual.js';
import { describeWithNext, PRODUCTS, startNext } from './next.js';
import { describeWithWordPress, POSTS, startWordPress, THEMES } from './wordpress.js';

const text = async (url) => (await fetch(url)).text();

describeWithWordPress('WordPress', () => {
  test('serves its posts in either theme', async () => {
    const blog = await startWordPress();
    const posts = JSON.parse(await text(blog.url('/wp-json/wp/v2/posts?per_page=50')));
    expect(posts.map(({ link, date }) => [link, date])).toEqual(POSTS.map(({ path, date }) => [blog.url(path), date]));
    expect(await text(blog.url('/page/2/'))).toContain(`themes/${THEMES[0]}`);
    await blog.setTheme(THEMES[1]);
    expect(await text(blog.url(POSTS[0].path))).toContain('wp-block-post-title');
  });
});

describeWithManual("Python's manual", () => {
  test('is served with its edits', async () => {
    const manual = await startManual();
    manual.edit('/tutorial/appetite.html', (html) => html.replaceAll('Appetite', 'Thirst'));
    expect(await text(manual.url('/tutorial/'))).toContain('Appetite');
    expect(await text(manual.url('/tutorial/appetite.html'))).toContain('Thirst');
    await text(manual.url('/robots.txt'));
    await expect.poll(() => manual.log().map(({ status }) => status)).toEqual([200, 200, 404]);
  });
});

describeWithNext('the Next.js shop', () => {
  test('embeds the products that it is given', async () => {
    const shop = await startNext();
    shop.setProducts([{ ...PRODUCTS[0], price: 1.25 }]);
    expect(await text(shop.url('/product/item-1'))).toMatch(/__NEXT_DATA__.*"price":1.25/);
  });
});
