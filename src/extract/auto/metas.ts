import type { Page } from '../document.js';

/** The content of the first of these `<meta>` names, given in lower case, that the page fills in. */
export function metaOf({ metas }: Page, ...names: string[]): string | null {
  for (const wanted of names) {
    for (const { attribs } of metas) {
      const isWanted = [attribs.property, attribs.name].some((name) => name?.toLowerCase() === wanted);
      if (isWanted && attribs.content?.trim()) return attribs.content.trim();
    }
  }
  return null;
}
