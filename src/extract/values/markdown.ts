import render from 'dom-serializer';
import { type ChildNode, Element, Text } from 'domhandler';
import { selectOne } from '../css.js';
import type { Page } from '../document.js';
import { urlOn } from '../links.js';
import { mdream } from '../on-demand.js';
import { rawTextOf, textOf } from '../text.js';
import { imageOf } from './image.js';
import { rewritten } from './rewritten.js';

const UNSEEN = new Set(['script', 'style', 'template', 'noscript', 'iframe', 'svg', 'head']);
/** The converter would leave these as HTML, or run them together. */
const PLAIN_BLOCKS = new Set('dl dt dd details summary nav aside header footer figure figcaption address'.split(' '));
const TABLE_PARTS = new Set('table thead tbody tfoot tr td th'.split(' '));
const LANGUAGE = /(?:^|\s)(?:language|lang|highlight(?:-source)?)-([\w+#]+)/;

/** An element as Markdown, with absolute links and without the elements below it that `isLeftOut` names. */
export function markdownOf(element: Element, page: Page, isLeftOut?: (inner: Element) => boolean): string | null {
  const resolve = (reference: string | undefined) => urlOn(page, element, reference);

  const layouts = new Map<Element, boolean>();
  /** Markdown has no way to write a part of a table, or one with paragraphs or tables in its cells. */
  function isLayout(part: Element): boolean {
    if (!TABLE_PARTS.has(part.name)) return false;
    if (part.name !== 'table') return part === element || isLayout(part.parent as Element);
    if (!layouts.has(part)) layouts.set(part, selectOne('table, p + p', part) !== null);
    return layouts.get(part) as boolean;
  }

  function replace(inner: Element): ChildNode[] | undefined {
    const { name, attribs } = inner;
    if (UNSEEN.has(name) || (inner !== element && isLeftOut?.(inner))) return [];
    if (name === 'pre')
      return [
        codeBlock(
          inner,
          rewritten(inner, (part) => (isLeftOut?.(part) ? [] : undefined)),
        ),
      ];
    if (name === 'img') {
      const src = resolve(imageOf(inner))?.href;
      return src ? [new Element(name, { src, alt: attribs.alt ?? '' })] : [];
    }
    if (name !== 'a' && !PLAIN_BLOCKS.has(name) && !isLayout(inner)) return undefined;
    const { children } = rewritten(inner, replace);
    if (name !== 'a') return [new Element('div', {}, children)];
    if (!textOf(inner) && !selectOne('img', inner)) return [];
    const url = resolve(attribs.href);
    return url && /^(?:https?|mailto|tel|ftp):$/.test(url.protocol)
      ? [new Element(name, { href: url.href }, children)]
      : children;
  }

  const html = render(replace(element) ?? rewritten(element, replace), { encodeEntities: 'utf8' });
  return mdream().htmlToMarkdown(html).trim() || null;
}

/** Highlighters wrap code in spans, and name its language on any of the elements around it. */
function codeBlock(pre: Element, pruned: Element): Element {
  const around = [pre.children[0], pre, pre.parent, pre.parent?.parent] as (Element | null | undefined)[];
  const language = around.map((node) => LANGUAGE.exec(node?.attribs?.class ?? '')?.[1]).find(Boolean);
  const attribs: Element['attribs'] = language && language !== 'default' ? { class: `language-${language}` } : {};
  return new Element('pre', {}, [
    new Element('code', attribs, [new Text(rawTextOf(pruned).replace(/^\n+/, '').trimEnd())]),
  ]);
}
