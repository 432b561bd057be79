import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

// Another test holds this page to what each command's --help prints.
const reference = readFileSync(new URL('../../docs/reference/commands.md', import.meta.url), 'utf8');
const helps = new Map(
  [...reference.matchAll(/^## mayfetch ?(\w*)\n\n```text\n(.*?)^```/gms)].map(([, name, help]) => [name, help]),
);

test('the overview groups the commands by job', () => {
  expect(helps.get('')).toMatch(/^Build a job:\n {2}workbench .*^Run it:\n {2}run .*^Ask a robots\.txt:\n {2}check /ms);
});

test.each([...helps.keys()].filter(Boolean))('%s --help has an example', (name) => {
  expect(helps.get(name).split(/^Examples?:$/m)[1]).toContain(`mayfetch ${name}`);
});
