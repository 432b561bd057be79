// Crawlee 3 under the gate: node examples/recipes/crawlee.js https://example.com/
import { Readable } from 'node:stream';
import { CheerioCrawler } from '@crawlee/cheerio';
import { openGate } from 'mayfetch/gate';

const gate = await openGate({ agent: 'ExampleBot', contact: 'https://example.com/bot' });

async function send({ url, method, headers, body, signal, responseType }) {
  const response = await gate.fetch(url, { method, headers, body, signal });
  const bytes = Buffer.from(await response.arrayBuffer());
  return {
    url: response.url,
    statusCode: response.status,
    headers: { ...Object.fromEntries(response.headers), 'set-cookie': response.headers.getSetCookie() },
    stream: Readable.from(bytes, { objectMode: false }),
    body: responseType === 'buffer' ? bytes : responseType === 'json' ? JSON.parse(bytes) : String(bytes),
  };
}

const crawler = new CheerioCrawler({
  httpClient: { stream: send, sendRequest: send },
  // The gate does the resending, and the site meets one visitor.
  maxRequestRetries: 0,
  sessionPoolOptions: { maxPoolSize: 1 },
  // Crawlee's clock runs while a request waits for its turn.
  maxConcurrency: 2,
  navigationTimeoutSecs: 900,
  async requestHandler({ $, request, enqueueLinks }) {
    console.log(`${request.loadedUrl}: ${$('h1').text()}`);
    await enqueueLinks();
  },
});

await crawler.run(process.argv.slice(2));
await gate.close();
