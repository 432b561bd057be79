import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './node.js';

const anchorsIn = (file) =>
  [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const pages = ['README.md', ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`)];

test('every link within the manual leads to a file, and to a heading of it', () => {
  const links = pages
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) =>
      [...readFileSync(join(ROOT, page), 'utf8').matchAll(/\]\(([^):#]*)(?:#([^)]+))?\)/g)].map(([, path, anchor]) => ({
        page,
        file: join(ROOT, path ? join(dirname(page), path) : page),
        anchor,
      })),
    );
  expect(links.length).toBeGreaterThan(pages.length);
  expect(
    links.filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsIn(file).includes(anchor))),
  ).toEqual([]);
});
