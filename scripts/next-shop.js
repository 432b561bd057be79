// The Next.js shop in test/sites/next, built once. Its folder is named for its source, so a change never meets an old build.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PACKAGES = 'next@16 react@19 react-dom@19';
const source = fileURLToPath(new URL('../test/sites/next', import.meta.url));
const files = readdirSync(source, { recursive: true }).filter((name) => /\.jsx?$/.test(name));
const hash = createHash('sha256').update(PACKAGES);
for (const name of files.sort()) hash.update(readFileSync(join(source, name)));
const folder = fileURLToPath(new URL(`../.cache/next-${hash.digest('hex').slice(0, 8)}`, import.meta.url));
const mark = join(folder, '.installed');
const env = { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' };

export const nextShop = {
  folder,
  env,
  isInstalled: () => existsSync(mark),
  install() {
    if (existsSync(mark)) return;
    cpSync(source, folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }\n');
    const options = { cwd: folder, env: { ...process.env, ...env }, stdio: ['ignore', 2, 2] };
    execSync(`npm install --ignore-scripts --no-audit --no-fund ${PACKAGES}`, options);
    execSync('npx next build', options);
    writeFileSync(mark, '');
  },
};
