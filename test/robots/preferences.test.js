import { parseRobots } from 'mayfetch';
import { expect, test } from 'vitest';
import { headerPreferences } from '../../dist/robots/preferences.js';
import { runCli } from '../support/cli.js';
import { serve } from '../support/server.js';

const PAGE = 'https://example.com/a/b';

test.each([
  ['Content-Usage', 'train-ai=n;search=y', { 'train-ai': false }],
  ['Content-Usage', 'search=y;train-ai=n', { search: true, 'train-ai': false }],
  ['Content-Usage', 'train-ai=n;note="a,search=y", bots=y', { 'train-ai': false, bots: true }],
  ['Content-Usage', 'train-ai=n;train-ai=y', { 'train-ai': false }],
  ['Content-Usage', 'bots;search=y', undefined],
  ['Content-Signal', 'search=yes ai-train=no', { search: true, 'ai-train': false }],
  ['Content-Signal', 'search = yes; AI-Train = No,', { search: true, 'ai-train': false }],
  ['Content-Signal', 'search= ai-train=no', { 'ai-train': false }],
])('%s: %s is read alike in a file and in a header', (field, value, uses) => {
  const { contentSignals, contentUsage } = parseRobots(`${field}: ${value}`).forAgent('a').preferences;
  expect([...contentSignals, ...contentUsage][0]?.uses).toEqual(uses);
  const headers = headerPreferences({ [field.toLowerCase()]: value }, PAGE);
  expect(headers.contentSignal ?? headers.contentUsage ?? undefined).toEqual(uses);
});

test.each([
  ['</l.xml>; rel="license"; type="application/rsl+xml"', ['/l.xml']],
  ['</s.css>; rel=preload, <l,1>;REL=License , </t>; rel="terms license"', ['/a/l,1', '/t']],
  ['</x>; title="a, </y>; rel=license"; rel=next', []],
  ['</x>; rel=licensee, </license>', []],
])('Link: %s', (link, paths) => {
  expect(headerPreferences({ link }, PAGE).licenses).toEqual(paths.map((path) => `https://example.com${path}`));
});

test('check shows a License line, wherever it stands', async () => {
  const server = await serve({ '/robots.txt': 'User-agent: other\nDisallow: /\n\nLicense: https://example.com/l.xml' });
  const { stdout } = await runCli(['check', server.url('/a'), '--agent', 'ExampleBot']);
  expect(stdout).toContain('License: https://example.com/l.xml (line 4)');
});
