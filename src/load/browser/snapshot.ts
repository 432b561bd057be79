// Selectors are in the project's dialect, which a browser does not know. So they run here, on a copy of the page, and
// the browser is then told the element's place in that copy.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Element, ParentNode } from 'domhandler';
import type { JSHandle, Page } from 'playwright-core';
import { readInTime } from '../../extract/limits.js';
import { parseRendered, ROOT } from '../../extract/rendered.js';

const RETRY_MS = 50;
const RETRIES = 100;

/** The little of the DOM that is used here: its whole library would let Node's code name `document` too. */
interface Live {
  readonly nodeName: string;
  readonly nodeType: number;
  readonly nodeValue: string;
  readonly baseURI: string;
  readonly outerHTML: string;
  readonly firstChild: Live | null;
  readonly nextSibling: Live | null;
  readonly shadowRoot: Live | null;
  readonly contentDocument?: Live | null;
  selected: boolean;
  getAttributeNames(): string[];
  getAttribute(name: string): string | null;
  closest(css: string): Live | null;
  checkVisibility(options: object): boolean;
  scrollIntoView(options: object): void;
  dispatchEvent(event: Event): void;
}
declare const document: Live & { documentElement: Live & { scrollHeight: number } };
declare const MouseEvent: new (type: string, options: object) => Event;
declare function scrollTo(options: object): void;

export interface Snapshot {
  /** As extract/rendered.ts reads it. */
  readonly markup: string;
  readonly root: ParentNode;
  /** Those of the elements that a person could click. */
  usable(elements: readonly Element[]): Promise<Element[]>;
  click(element: Element): Promise<void>;
  /** To the page's end, and then to the element, which may lie in a box that scrolls by itself. */
  scroll(element: Element | undefined): Promise<void>;
}

/** Reading fails while the page is going elsewhere. */
async function patiently<T>(page: Page, read: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await read();
    } catch (error) {
      if (page.isClosed() || attempt === RETRIES) throw error;
      await sleep(RETRY_MS);
    }
  }
}

/** Runs in the page. `live` has an entry for each element of the markup. */
function copyOfPage(rootName: string): { live: (Live | null)[]; markup: string } {
  const [ELEMENT, TEXT, COMMENT] = [1, 3, 8];
  const live: (Live | null)[] = [];
  const escaped = (text: string) => text.replace(/&/g, '&amp;').replace(/</g, '&lt;');
  const attribute = (name: string, value: string) => ` ${name}="${escaped(value).replace(/"/g, '&quot;')}"`;
  function root(node: Live): string {
    live.push(null);
    return `<${rootName}${attribute('base', node.baseURI)}>${contents(node)}</${rootName}>`;
  }
  function contents(parent: Live): string {
    let all = '';
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === ELEMENT) all += element(node);
      else if (node.nodeType === TEXT) all += escaped(node.nodeValue);
      else if (node.nodeType === COMMENT) all += `<!--${node.nodeValue.replace(/(^-?|--)>/g, '$1&gt;')}-->`;
    }
    return all;
  }
  function element(node: Live): string {
    live.push(node);
    const name = node.nodeName.toLowerCase();
    const names = node.getAttributeNames().filter((key) => !/[\s"'<>/=]/.test(key));
    const start = `<${name}${names.map((key) => attribute(key.toLowerCase(), node.getAttribute(key) ?? '')).join('')}`;
    const inner = node.shadowRoot ?? (/^i?frame$/.test(name) ? node.contentDocument : null);
    const inside = (inner ? root(inner) : '') + (name === 'noscript' ? '' : contents(node));
    const isVoid = !inside && !node.outerHTML.includes('</');
    return isVoid ? `${start}/>` : `${start}>${inside}</${name}>`;
  }
  return { live, markup: root(document) };
}

type Copy = ReturnType<typeof copyOfPage>;

function areUsable({ live }: Copy, places: number[]): boolean[] {
  return places.map((at) => {
    const element = live[at];
    if (!element || element.closest('[disabled], [aria-disabled=true], .disabled')) return false;
    return (element.closest('select') ?? element).checkVisibility({ visibilityProperty: true });
  });
}

/** Events, rather than the mouse, so that a banner which lies over the button is never what gets clicked. */
function click({ live }: Copy, at: number): void {
  const element = live[at];
  if (element?.nodeName === 'OPTION') {
    element.selected = true;
    for (const type of ['input', 'change'])
      element.closest('select')?.dispatchEvent(new Event(type, { bubbles: true }));
    return;
  }
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
    element?.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true, composed: true }));
  }
}

function scroll({ live }: Copy, at: number): void {
  live[at]?.scrollIntoView({ block: 'start', behavior: 'instant' });
  // A page too short to move still has to hear of it.
  document.documentElement.dispatchEvent(new Event('scroll', { bubbles: true }));
}

function scrollToEnd(): void {
  scrollTo({ top: document.documentElement.scrollHeight, behavior: 'instant' });
}

const placeOf = (element: Element | undefined) => element?.startIndex ?? -1;

/** Lends `use` the page as it is now. Acting on a page that has since been left does nothing. */
export async function withSnapshot<T>(page: Page, use: (snapshot: Snapshot) => T | Promise<T>): Promise<T> {
  const [copy, markup] = await patiently(page, async (): Promise<[JSHandle<Copy>, string]> => {
    const handle = await page.evaluateHandle(copyOfPage, ROOT);
    return [handle, await handle.evaluate((made) => made.markup)];
  });
  let root: ParentNode | undefined;
  try {
    return await use({
      markup,
      get root() {
        root ??= readInTime(page.url(), () => parseRendered(markup, page.url()));
        return root;
      },
      async usable(elements) {
        const answers = await copy.evaluate(areUsable, elements.map(placeOf)).catch((): boolean[] => []);
        return elements.filter((_, at) => answers[at]);
      },
      click: (element) => copy.evaluate(click, placeOf(element)).catch(() => {}),
      async scroll(element) {
        await page.evaluate(scrollToEnd).catch(() => {});
        await copy.evaluate(scroll, placeOf(element)).catch(() => {});
      },
    });
  } finally {
    await copy.dispose().catch(() => {});
  }
}

export const markupOf = (page: Page): Promise<string> => withSnapshot(page, ({ markup }) => markup);
