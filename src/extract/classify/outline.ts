import { type AnyNode, type Element, isTag, isText, type ParentNode } from 'domhandler';
import { NEEDS_SCRIPT } from './wording.js';

/** What a page shows before its scripts run. "Own" leaves out its header, footer, menus and hidden parts. */
export interface Outline {
  title: string;
  /** The page's own h1 to h3 and legends, in order. */
  headings: { text: string; tag: string; afterPassword: boolean }[];
  /** Own text, apart from links, labels and notices about JavaScript. */
  text: string;
  /** The text of each own link. */
  links: string[];
  /** Notices about JavaScript or loading. */
  notices: string;
  /** Characters of visible text anywhere, the header and menus included. */
  visible: number;
  /** Scripts' code, and the addresses and ids that name a vendor. Never text, so an article can quote them. */
  machinery: string;
  scripts: number;
  images: number;
  /** Whether it shows code of its own, as a manual does. */
  hasCode: boolean;
  /** Own fields that take input, apart from passwords. */
  fields: Element[];
  /** Where the most prominent password field is. */
  password: 'own' | 'aside' | undefined;
}

const UNREAD = new Set(['style', 'svg', 'option']);
const CONTROLS = new Set(['label', 'button', 'textarea']);
const NO_TEXT = new Set([...UNREAD, ...CONTROLS, 'head', 'script', 'title']);
const HEADINGS = new Set(['h1', 'h2', 'h3', 'legend']);
const FRAME_TAGS = new Set(['header', 'footer', 'nav', 'aside', 'dialog']);
const FRAME_NAME =
  /(?:^|\s)(?:(?:site|page|global|top|main)[-_]?)?(?:header|footer|nav|navbar|navigation|menu|sidebar|topbar|masthead|banner|contentinfo|modal|dialog|popup|dropdown|comments?|cookie[\w-]*)(?:\s|$)/i;
const HIDING_STYLE = /(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
/** React streams a page's parts in hidden elements with such ids, and then moves them into place. */
const STREAMED = /S:[\da-f]+$/;
const NOTICE_LENGTH = 200;

const squeeze = (text: string): string => text.replace(/\s+/g, ' ').trim();

const isNotice = (text: string): boolean => text.length < NOTICE_LENGTH && NEEDS_SCRIPT.test(text);

function isHidden({ name, attribs }: Element): boolean {
  // A whole page is hidden only until it has loaded.
  if (name === 'html' || name === 'body') return false;
  if (attribs.hidden === undefined) return HIDING_STYLE.test(attribs.style ?? '');
  return attribs.hidden.toLowerCase() !== 'until-found' && !STREAMED.test(attribs.id ?? '');
}

function isFrame({ name, attribs }: Element): boolean {
  if (name === 'html' || name === 'body') return false;
  return FRAME_TAGS.has(name) || FRAME_NAME.test(`${attribs.id ?? ''} ${attribs.class ?? ''} ${attribs.role ?? ''}`);
}

interface Place {
  hidden?: boolean;
  frame?: boolean;
  control?: boolean;
  link?: boolean;
  heading?: { text: string };
}

/** Whether the page's outline would have more text or links than `room`. It stops reading as soon as it knows. */
export function hasMoreThan(room: { text: number; links: number }, root: ParentNode): boolean {
  let { text, links } = room;
  function fills(node: AnyNode, isLink: boolean): boolean {
    if (isText(node)) {
      const words = squeeze(node.data);
      if (isLink) links -= words ? 1 : 0;
      else if (!isNotice(words)) text -= words.length;
      return text < 0 || links < 0;
    }
    if (!isTag(node) || NO_TEXT.has(node.name) || isFrame(node) || isHidden(node)) return false;
    return node.children.some((child) => fills(child, isLink || node.name === 'a'));
  }
  return root.children.some((child) => fills(child, false));
}

export function outlineOf(root: { children: AnyNode[] }): Outline {
  const page: Outline = {
    title: '',
    headings: [],
    text: '',
    links: [],
    notices: '',
    visible: 0,
    machinery: '',
    scripts: 0,
    images: 0,
    hasCode: false,
    fields: [],
    password: undefined,
  };
  // A stack, because a page may nest deeper than calls can.
  const pending: [AnyNode, Place][] = [];
  const descend = (nodes: AnyNode[], place: Place): void => {
    for (let i = nodes.length - 1; i >= 0; i--) pending.push([nodes[i] as AnyNode, place]);
  };
  descend(root.children, {});
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, place] = next;
    if (isText(node)) {
      if (!place.hidden) addText(page, squeeze(node.data), place);
    } else if (isTag(node) && !UNREAD.has(node.name)) {
      const inner = addElement(page, node, place);
      if (inner) descend(node.children, inner);
    }
  }
  for (const heading of page.headings) heading.text = heading.text.trim();
  page.headings = page.headings.filter(({ text }) => text);
  page.text = page.text.trim();
  return page;
}

function addText(page: Outline, text: string, place: Place): void {
  if (!text) return;
  if (!place.link && isNotice(text)) {
    page.notices += `${text} `;
    return;
  }
  page.visible += text.length;
  if (place.heading) place.heading.text += `${text} `;
  if (place.frame || place.control) return;
  if (place.link) page.links.push(text);
  else page.text += `${text} `;
}

/** Returns the place of the element's children, or nothing if they aren't to be read. */
function addElement(page: Outline, element: Element, outer: Place): Place | undefined {
  const { name, attribs } = element;
  if (name === 'script' || name === 'title') {
    const first = element.firstChild;
    const source = first && isText(first) ? first.data : '';
    if (name === 'title') page.title ||= squeeze(source);
    else if (!attribs.type?.includes('ld+json')) {
      page.scripts++;
      page.machinery += `${attribs.id ?? ''} ${attribs.src ?? ''} ${source} `;
    }
    return undefined;
  }
  const place = { ...outer };
  place.hidden ||= isHidden(element);
  place.frame ||= isFrame(element);
  place.control ||= CONTROLS.has(name);
  place.link ||= name === 'a';
  const own = !place.hidden && !place.frame;
  // A challenge's form is often hidden, since a script fills and sends it.
  if (name === 'form' || (own && (name === 'div' || name === 'iframe' || name === 'img'))) {
    page.machinery += `${attribs.id ?? ''} ${attribs.class ?? ''} ${attribs.action ?? attribs.src ?? ''} `;
  }
  if (own && name === 'img' && attribs.alt) page.images++;
  if (own && (name === 'code' || name === 'pre')) page.hasCode = true;
  if (own && HEADINGS.has(name)) {
    const heading = { text: '', tag: name, afterPassword: page.password !== undefined };
    page.headings.push(heading);
    place.heading = heading;
  }
  if (name === 'input' || name === 'textarea') {
    const type = attribs.type?.toLowerCase() ?? 'text';
    if (type === 'password') page.password = own ? 'own' : (page.password ?? 'aside');
    else if (own && /^(?:text|email|tel)$/.test(type)) page.fields.push(element);
  }
  return place;
}

/** The title's parts and the leading heading: what the page calls itself. */
export function namesOf({ title, headings }: Outline): string[] {
  const lead = headings.find(({ tag }) => tag === 'h1') ?? headings[0];
  return [...title.split(/\s[-–—/]\s|[|·•»:｜]/), lead?.text ?? ''].map((name) => name.trim()).filter(Boolean);
}
