import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Starts the built command. `done` gives `{ code, stdout, stderr }`; `child.stdin` stays open. */
export function startCli(args, { env, cwd, main = MAIN } = {}) {
  // The developer's own proxy must not stand between a test and its loopback server.
  const inherited = Object.entries(process.env).filter(([name]) => !/_proxy$/i.test(name));
  const child = spawn(process.execPath, [main, ...args], { cwd, env: { ...Object.fromEntries(inherited), ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  // The command may rightly exit before it has read all of its input.
  child.stdin.on('error', () => {});
  return { child, done: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

/** Runs the command to its end, without blocking a server in the test's own process. */
export function runCli(args, { input, ...options } = {}) {
  const { child, done } = startCli(args, options);
  child.stdin.end(input);
  return done;
}

export const jsonLines = (stdout) =>
  stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
