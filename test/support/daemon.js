import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll } from 'vitest';

const stops = [];
afterAll(() => Promise.all(stops.splice(0).map((stop) => stop())));

/** Runs a server until the test file ends. It is ready once it has made the file `makes`. Gives a way to stop it sooner. */
export async function startDaemon(program, args, { makes, env, cwd }) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 'ignore', 'pipe'] });
  let said = '';
  child.stderr.on('data', (text) => {
    said += text;
  });
  const stop = async () => child.kill('SIGKILL') && (await once(child, 'exit'));
  stops.push(stop);
  while (!existsSync(makes)) {
    if (child.exitCode !== null || child.signalCode) throw new Error(`${program} ended:\n${said}`);
    await sleep(10);
  }
  return stop;
}
