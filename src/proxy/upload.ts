import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { GateRequestInit } from '../gate/types.js';
import { readAhead } from './read-ahead.js';

/** A body up to this size is read before its turn, since only a connection that is being read shows that it has closed. */
const MAX_HELD_BYTES = 2 ** 20;

export const hasBody = ({ headers }: IncomingMessage): boolean =>
  'transfer-encoding' in headers || Number(headers['content-length']) > 0;

/** A request's body, as the gate takes it. `discard` reads what the site left, so that the client can finish sending. */
export async function uploadOf(
  request: IncomingMessage,
  signal: AbortSignal,
): Promise<{ init: Pick<GateRequestInit, 'body' | 'upload'>; discard(): Promise<void> }> {
  // A request's head leaves with its first chunk, so a turn that was taken before that would be used late.
  await once(request, 'readable', { signal });
  const source = request[Symbol.asyncIterator]();
  const read = async (): Promise<Uint8Array | undefined> => (await source.next()).value;
  const chunks = await readAhead(read, MAX_HELD_BYTES);
  return {
    init: Array.isArray(chunks)
      ? { body: Buffer.concat(chunks) }
      : { upload: { chunks, length: request.headers['content-length'] } },
    async discard() {
      while (await read().catch(() => null));
    },
  };
}
