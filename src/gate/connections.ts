import type { LookupFunction, Socket } from 'node:net';
import { Agent, buildConnector, type Dispatcher, Pool, ProxyAgent } from 'undici';
import { publicOnly } from './addresses.js';
import type { ProxyServer } from './proxies.js';
import type { Settings } from './settings.js';

const CONNECT_TIMEOUT_MS = 30_000;
const POOL_OPTIONS = {
  keepAliveMaxTimeout: 15_000, // Whatever a site offers, or a wide crawl would hoard idle sockets.
  maxHeaderSize: 2 ** 18, // As in Chrome.
  // Whoever sends a hop sets the only deadline for an answer.
  headersTimeout: 0,
  bodyTimeout: 0,
};

/** Runs before a new connection is used. If it rejects, so do the requests that were waiting for that. */
type OnConnected = (origin: URL) => Promise<void>;

/**
 * The connection pools, direct or by a proxy. Hops that must stay public have pools of
 * their own, so that they never reuse a connection that was made without that check.
 */
export class Connections {
  readonly #lookup: LookupFunction | undefined;
  readonly #proxyFor: Settings['proxyFor'];
  readonly #onConnected: OnConnected | undefined;
  readonly #agents = new Map<ProxyServer | boolean, Dispatcher>();
  /** undici would leave these to their timeout. An AbortSignal would end them too, but Node 20 never lets go of one. */
  readonly #connecting = new Set<Socket>();

  constructor({ lookup, proxyFor }: Pick<Settings, 'lookup' | 'proxyFor'>, onConnected?: OnConnected) {
    this.#onConnected = onConnected;
    this.#proxyFor = proxyFor;
    this.#lookup = lookup;
  }

  routeTo(url: URL, guarded: boolean): { readonly dispatcher: Dispatcher; readonly proxy: ProxyServer | null } {
    const proxy = this.#proxyFor(url);
    const dispatcher = this.#agents.get(proxy ?? guarded) ?? this.#open(proxy, guarded);
    this.#agents.set(proxy ?? guarded, dispatcher);
    return { dispatcher, proxy };
  }

  async close(reason = new Error('The gate is closed.')): Promise<void> {
    await Promise.all([...this.#agents.values()].map((agent) => agent.destroy(reason)));
    for (const socket of this.#connecting) socket.destroy(reason);
  }

  #open(proxy: ProxyServer | null, guarded: boolean): Dispatcher {
    const factory = (origin: string | URL, options: Pool.Options) =>
      new Pool(origin, {
        ...options,
        ...POOL_OPTIONS,
        connect: this.#announcing(origin, options.connect as buildConnector.connector),
      });
    if (!proxy)
      return new Agent({ factory, connect: this.#connector(guarded ? publicOnly(this.#lookup) : this.#lookup) });
    return new ProxyAgent({
      uri: proxy.uri,
      factory,
      requestTls: { timeout: CONNECT_TIMEOUT_MS } as buildConnector.BuildOptions,
      // As curl does. Many proxies allow CONNECT to port 443 alone.
      proxyTunnel: false,
    });
  }

  #announcing(origin: string | URL, connect: buildConnector.connector): buildConnector.connector {
    return (options, callback) =>
      connect(options, async (error, socket) => {
        if (error) return callback(error, null);
        try {
          await this.#onConnected?.(new URL(origin));
          if (socket.destroyed) throw socket.errored ?? new Error('the connection closed at once');
        } catch (failure) {
          socket.destroy();
          return callback(failure as Error, null);
        }
        callback(null, socket);
      });
  }

  #connector(lookup: LookupFunction | undefined): buildConnector.connector {
    const connect = buildConnector({ ...(lookup && { lookup }), timeout: CONNECT_TIMEOUT_MS });
    return (options, callback) => {
      // It returns its socket, though its type does not say so.
      const socket = connect(options, (...outcome) => {
        this.#connecting.delete(socket);
        callback(...outcome);
      }) as unknown as Socket;
      this.#connecting.add(socket);
    };
  }
}
