import type { IncomingMessage } from 'node:http';
import { OWN_HEADERS } from './own-answer.js';

/** These belong to one connection, as do any that Connection names (RFC 9110, 7.6.1). */
const HOP_BY_HOP = /^(?:connection|keep-alive|te|trailer|transfer-encoding|upgrade|proxy-.*)$/;
/** These describe the bytes as the site sent them, before the gate decoded them. */
const ABOUT_THE_CODING = /^(?:content-(?:encoding|length|md5|digest)|digest|repr-digest|accept-ranges)$/;

function hopByHop(connection: string | null | undefined): (name: string) => boolean {
  const named = connection?.toLowerCase().split(/\s*,\s*/) ?? [];
  return (name) => HOP_BY_HOP.test(name) || named.includes(name);
}

/** The gate then puts in its own User-Agent, Host and Accept-Encoding. */
export function headersForSite({ headers }: IncomingMessage): Record<string, string> {
  const isOurs = hopByHop(headers.connection);
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => (isOurs(name) ? [] : [[name, String(value)]])),
  );
}

/** Names and values in turn, so that each Set-Cookie keeps its own line. */
export function headersForClient({ status, headers }: Response): string[] {
  const isOurs = hopByHop(headers.get('connection'));
  const isDecoded = headers.has('content-encoding');
  const isDropped = (name: string): boolean =>
    isOurs(name) ||
    OWN_HEADERS.test(name) ||
    // It invites the client to come by HTTP/3, past the proxy.
    name === 'alt-svc' ||
    (isDecoded && ABOUT_THE_CODING.test(name)) ||
    (name === 'content-length' && (status === 204 || status === 205));
  return [...headers].filter(([name]) => !isDropped(name)).flat();
}
