import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { MayfetchError } from '../errors.js';

export const portTaken =
  (port: number) =>
  (cause: NodeJS.ErrnoException): never => {
    throw new MayfetchError(
      'PORT_UNAVAILABLE',
      `Cannot listen on port ${port} (${cause.code}). Choose another with --port.`,
      { cause },
    );
  };

/** Listens on loopback, and gives the origin. */
export async function listen(server: Server, port: number): Promise<string> {
  await once(server.listen(port, '127.0.0.1'), 'listening').catch(portTaken(port));
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
