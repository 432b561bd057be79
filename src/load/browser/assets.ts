import { LRUCache } from 'lru-cache';
import type { Resource } from '../types.js';

const MAX_BYTES = 64 * 2 ** 20;

/** Scripts and styles, kept across pages for as long as the loader lasts. Pages that want one at once share its download. */
export class AssetCache {
  readonly #kept = new LRUCache<string, Resource>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ body }) => body.length + 1024,
  });
  readonly #loading = new Map<string, Promise<Resource>>();

  async get(url: string, load: () => Promise<Resource>): Promise<Resource> {
    // A shared download may fail only because the page that began it was closed.
    while (this.#loading.has(url)) await this.#loading.get(url)?.catch(() => {});
    const kept = this.#kept.get(url);
    if (kept) return kept;
    const loading = load()
      .then((resource) => {
        const isLasting = [200, 404, 410].includes(resource.status);
        if (isLasting && !/no-store/i.test(resource.headers['cache-control'] ?? '')) this.#kept.set(url, resource);
        return resource;
      })
      .finally(() => this.#loading.delete(url));
    this.#loading.set(url, loading);
    return loading;
  }
}
