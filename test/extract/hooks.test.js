import { expect, test } from 'vitest';
import { HookRunner } from '../../dist/crawl/read/hooks.js';

const page = { url: 'https://shop.example/' };
const runner = (source) => HookRunner.load({ hooks: { source }, graph: { pages: { item: {} } } });

test('a link hook may return a URL object', async () => {
  const hooks = await runner({ link: ({ url }) => new URL('?print=1', url) });
  const links = await hooks.links([{ url: 'https://shop.example/a', type: 'item' }], page);
  expect(links).toEqual([{ url: 'https://shop.example/a?print=1', type: 'item' }]);
});

test('a record hook may return a list of promises', async () => {
  const hooks = await runner({ record: ({ sizes }) => sizes.map(async (size) => (size ? { size } : null)) });
  expect(await hooks.records([{ sizes: ['S', '', 'M'] }], page)).toEqual([{ size: 'S' }, { size: 'M' }]);
});
