import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { startDaemon } from './daemon.js';
import { tempFolder } from './files.js';
import { describeUnless } from './needs.js';
import { freePort } from './ports.js';
import { onPath } from './programs.js';

// Debian keeps it off an ordinary user's PATH.
export const NGINX = onPath('nginx') ?? ['/usr/sbin/nginx'].find(existsSync);

export function describeWithNginx(name, suite) {
  describeUnless(!NGINX && 'nginx on PATH (apt-get install nginx)', name, suite);
}

/**
 * A real nginx that serves the folder `root` on loopback until the test file ends. `http` and `server` are more
 * directives for those blocks. `log()` gives `{ method, path, status, bytes, at }` for each answer so far.
 */
export async function startNginx({ root, http = '', server = '' }) {
  const folder = tempFolder();
  const port = await freePort();
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; ${process.getuid?.() === 0 ? `user ${userInfo().username};` : ''}
    events {}
    http {
      ${temporary.join(' ')}
      types { text/html html htm; text/plain txt; text/css css; text/javascript js; application/xml xml; application/json json; }
      log_format plain '$request_method $request_uri $status $body_bytes_sent $msec';
      access_log access.log plain;
      ${http}
      server { listen 127.0.0.1:${port}; root "${root}"; ${server} }
    }`,
  );
  const stop = await startDaemon(NGINX, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { listens: port });
  const origin = `http://127.0.0.1:${port}`;
  const log = () =>
    (readFileSync(join(folder, 'access.log'), 'utf8').match(/.+/g) ?? []).map((line) => {
      const [method, path, status, bytes, seconds] = line.split(' ');
      return { method, path, status: Number(status), bytes: Number(bytes), at: Math.round(seconds * 1000) };
    });
  return { origin, url: (path) => origin + path, log, stop };
}
