import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../support/browser.js';

export const LAB = new URL('../../dist/lab.html', import.meta.url);
export const eventually = (read) => expect.poll(read, { timeout: 20_000 });

export const FILE = `User-agent: *
Disallow: /private/
Allow: /private/press/
Disallow: /*.pdf$

User-agent: GPTBot
Disallow: /
`;

export const paths = (count) => Array.from({ length: count }, (_, index) => `/page/${index}`).join('\n');

export const DESKTOP = { viewport: { width: 1280, height: 720 } };
/** Another person's browser, which shares no storage or clock with any other page. */
export const stranger = () => ({ ...DESKTOP });

/**
 * Opens tabs in one Chromium. Those with the same `options` object share a window, which costs more to open than a
 * test to run. Every test also fails on a script error, or on any request beyond the page itself.
 */
export function labOpener() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  const contexts = new Map();
  async function newTab(options) {
    if (!contexts.has(options)) {
      contexts.set(options, await browser.newContext(options));
      // A window closes with its last tab.
      await contexts.get(options).newPage();
    }
    return contexts.get(options).newPage();
  }

  return async (url = LAB.href, options = DESKTOP) => {
    const page = await newTab(options);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'request',
      (request) => request.isNavigationRequest() || /^blob:/.test(request.url()) || faults.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return controlsOf(page);
  };
}

function controlsOf(page) {
  const input = (name) => page.getByRole('textbox', { name, exact: true });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const settled = () => eventually(() => page.locator('[aria-busy=true]').count()).toBe(0);
  // `fill` selects behind the editor's back, and a redraw just then would undo the selection.
  async function paste(text, editor = 'robots.txt') {
    await input(editor).press('ControlOrMeta+a');
    await input(editor).evaluate((element, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', text);
      element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    }, text);
  }
  return {
    page,
    input,
    button,
    paste,
    settled,
    press: (name) => button(name).click(),
    row: (index = 0) => page.locator('tbody tr').nth(index).locator('th, td').allTextContents(),
    results: () => page.locator('.results [aria-busy]').textContent(),
    text: async (editor = 'robots.txt') => (await input(editor).locator('.cm-line').allTextContents()).join('\n'),
    choose: (content, label = 'Open a file') =>
      page
        .getByLabel(label)
        .setInputFiles({ name: 'robots.txt', mimeType: 'text/plain', buffer: Buffer.from(content) }),
    async append(text) {
      await input('robots.txt').press('ControlOrMeta+End');
      await page.keyboard.insertText(text);
    },
    async fill(robots, urls) {
      await paste(robots);
      await input('URLs').fill(urls);
      await settled();
    },
  };
}
