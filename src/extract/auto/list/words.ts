import type { Element } from 'domhandler';

/** The words of the names that authors gave an element, in lower case between spaces: `ProductCard__title` has three. */
export function namesOf({ name, attribs }: Element): string {
  // Tailwind's variants and arbitrary values say how a thing looks, and a post's classes list its subjects.
  const classes = attribs.class?.replace(
    /(?<!\S)(?:[^\s:[]*[:[]|(?:category|tag|product_cat|product_tag|has|with|no)-)\S*/g,
    '',
  );
  return `${name.includes('-') ? name : ''} ${attribs.id ?? ''} ${classes ?? ''} ${attribs['data-testid'] ?? ''} ${attribs.itemprop ?? ''}`
    .replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z]+/g, ' ')
    .toLowerCase();
}
