import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { atEnd } from './cleanup.js';

/**
 * Runs a server until the test file ends, and gives a way to stop it sooner. It is ready once it takes a connection where it
 * `listens`: a loopback port, or a socket's path. Its log and its files may say so too early. Other options are `spawn`'s.
 */
export async function startDaemon(program, args, { listens, env, ...options }) {
  const child = spawn(program, args, {
    ...options,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let said = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      said += text;
    });
  }
  const stop = async (signal = 'SIGKILL') => child.kill(signal) && (await once(child, 'exit'));
  atEnd(stop);
  while (!(await takesConnection(listens))) {
    if (child.exitCode !== null || child.signalCode) throw new Error(`${program} ended:\n${said}`);
    await sleep(10);
  }
  return stop;
}

async function takesConnection(place) {
  const socket = connect(typeof place === 'number' ? { host: '127.0.0.1', port: place } : { path: place });
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
