import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { tempFolder } from '../support/files.js';
import { describeUnless } from '../support/needs.js';
import { NGINX, startNginx } from '../support/nginx.js';

/** Python's manual, as Sphinx built it. */
export const MANUAL = '/usr/share/doc/python3-doc/html';

export function describeWithManual(name, suite) {
  const missing = !NGINX || !existsSync(join(MANUAL, 'index.html'));
  describeUnless(missing && "nginx and Python's manual (apt-get install nginx python3-doc)", name, suite);
}

/** The manual behind nginx. It gives what `startNginx` does, with `edit(path, (text) => text)` to change or add a file. */
export async function startManual({ http } = {}) {
  const root = tempFolder();
  const site = await startNginx({
    root,
    http,
    server: `location / { try_files $uri @package; } location @package { root ${MANUAL}; }`,
  });
  function edit(path, change) {
    const old = [root, MANUAL].map((folder) => join(folder, path)).find(existsSync);
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), change(old ? readFileSync(old, 'utf8') : ''));
  }
  return { ...site, edit };
}
