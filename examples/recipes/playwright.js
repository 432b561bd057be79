// Playwright's Chromium under the gate: node examples/recipes/playwright.js https://example.com/
import { once } from 'node:events';
import { createServer } from 'node:net';
import { openGate } from 'mayfetch/gate';
import { chromium } from 'playwright-core';

const start = process.argv[2];
const gate = await openGate({ agent: 'ExampleBot', contact: 'https://example.com/bot' });

// A proxy that hangs up: whatever the gate is not asked for, such as a WebSocket, fails instead of escaping.
const deadEnd = createServer((socket) => socket.destroy()).unref();
await once(deadEnd.listen(0, '127.0.0.1'), 'listening');
const browser = await chromium.launch({
  executablePath: process.env.MAYFETCH_CHROMIUM,
  proxy: { server: `127.0.0.1:${deadEnd.address().port}`, bypass: '<-loopback>' },
});

// Not page.route(), which never sees a redirect's next hop.
const devtools = await browser.newBrowserCDPSession();
devtools.on('Fetch.requestPaused', async ({ requestId, request: { url, method, headers, postDataEntries } }) => {
  try {
    const body = postDataEntries && new Blob(postDataEntries.map(({ bytes }) => Buffer.from(bytes, 'base64')));
    // With `foundOn`, a public page cannot reach into your own network.
    const response = await gate.fetch(url, { method, headers, body, redirect: 'manual', foundOn: start });
    await devtools.send('Fetch.fulfillRequest', {
      requestId,
      responseCode: response.status,
      responsePhrase: response.statusText || 'OK',
      responseHeaders: [...response.headers].map(([name, value]) => ({ name, value })),
      body: Buffer.from(await response.arrayBuffer()).toString('base64'),
    });
  } catch (error) {
    if (!browser.isConnected()) return;
    console.error(`${error.code}: ${error.message}`);
    await devtools.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' }).catch(() => {});
  }
});
await devtools.send('Fetch.enable');

try {
  const page = await browser.newPage();
  // Every script and image waits for a turn of its own.
  await page.goto(start, { timeout: 900_000 });
  console.log(`${page.url()}: ${await page.innerText('h1')}`);
} finally {
  await browser.close();
  await gate.close();
}
