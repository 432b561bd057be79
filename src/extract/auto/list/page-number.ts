const PAGE_NUMBER =
  /(?:[?&][\w[\]%.-]*?(?:(?<![a-z])(?:p|pg|pgn|pn)|page[d_-]?(?:n[a-z]*|index)?|pagina|seite|strona|pagen_\d)(?:%5D|\])?=|[/_,-](?:page|pagina|seite|strona|sayfa)[/_=-]?|\/p(?=\d{1,3}\b))(\d{1,5})(?![\w-])/i;

/** Which page of a list a URL says that it is. */
export function pageNumber(url: string): number | null {
  const digits = PAGE_NUMBER.exec(url)?.[1];
  return digits === undefined ? null : Number(digits);
}

/** The part of a path that all the pages of a list share. */
export function stemOf({ pathname }: URL): string {
  return pathname
    .replace(PAGE_NUMBER, '')
    .replace(/(?:index|default)?[-_]?\d*\.[a-z]+$|\d+/g, '')
    .replace(/[-_/]+$/, '');
}

/** A small number that ends a path, as in `/shop/2` or `index2.html`. It may be a page's, or an item's. */
export function lastNumber({ pathname }: URL): number | null {
  const digits = /(?<!\d)(\d{1,3})(?:\/|\.[a-z]+)?$/.exec(pathname)?.[1];
  return digits === undefined ? null : Number(digits);
}
