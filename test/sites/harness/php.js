import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { startDaemon } from '../../support/daemon.js';

export const runPhp = (args, env) => promisify(execFile)('php', args, { env: { ...process.env, ...env } });

/** PHP's own web server, which hands every request to the script `router`. */
export const servePhp = ({ port, root, router, env }) =>
  startDaemon('php', ['-d', 'opcache.enable_cli=1', '-q', '-S', `127.0.0.1:${port}`, '-t', root, router], {
    env,
    listens: port,
  });
