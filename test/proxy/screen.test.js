import { expect, test } from 'vitest';
import { screened } from '../../dist/proxy/screen.js';

const redirected = (from, location) =>
  screened(new URL(from), new Response(null, { status: 301, headers: { location } }), () => {});

test('a page called "challenge" may redirect to its own proper address, and to no other challenge', async () => {
  expect(await redirected('http://shop.test/events/challenge', 'https://www.shop.test/events/challenge/')).toEqual([]);
  await expect(redirected('http://shop.test/challenge', '/captcha')).rejects.toMatchObject({ code: 'CHALLENGE' });
  await expect(redirected('http://shop.test/', 'http://captcha.shop.test/')).rejects.toMatchObject({
    code: 'CHALLENGE',
  });
});
