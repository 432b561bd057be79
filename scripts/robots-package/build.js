// Makes the mayfetch-robots package in dist/mayfetch-robots, from what tsc has left in dist.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { build } from 'rolldown';

const FOLDER = 'dist/mayfetch-robots';
const ENTRIES = { '.': 'index', './robots-parser': 'robots-parser/index' };
const entries = Object.values(ENTRIES);

await build({
  input: Object.fromEntries(entries.map((entry) => [entry, `dist/${entry}.js`])),
  platform: 'neutral',
  output: { dir: FOLDER, chunkFileNames: 'shared.js', minify: true, keepNames: true, comments: false },
});

// A set's loop also visits what is added on the way.
const declarations = new Set(entries);
for (const name of declarations) {
  cpSync(`dist/${name}.d.ts`, join(FOLDER, `${name}.d.ts`));
  for (const [, path] of readFileSync(`dist/${name}.d.ts`, 'utf8').matchAll(/['"](\.[^'"]+)\.js['"]/g)) {
    declarations.add(posix.join(posix.dirname(name), path));
  }
}

const { version, license, type, engines } = JSON.parse(readFileSync('package.json', 'utf8'));
const targets = Object.entries(ENTRIES).map(([path, entry]) => [
  path,
  { types: `./${entry}.d.ts`, default: `./${entry}.js` },
]);
const manifest = {
  name: 'mayfetch-robots',
  version,
  description: 'An exact RFC 9309 robots.txt parser with no dependency, and a replacement for robots-parser.',
  keywords: ['robots.txt', 'rfc9309', 'robots-parser', 'crawler'],
  license,
  type,
  engines,
  exports: { ...Object.fromEntries(targets), './package.json': './package.json' },
  sideEffects: false,
};
writeFileSync(join(FOLDER, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
cpSync('LICENSE', join(FOLDER, 'LICENSE'));
cpSync('scripts/robots-package/README.md', join(FOLDER, 'README.md'));
