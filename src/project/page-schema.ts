import { z } from 'zod';
import { DEFAULT_REPEATS, MAX_REPEATS } from './interactions.js';
import { css, locale, regex, text, whole } from './values.js';

export const pageName = text.describe('A page type: one of the keys under "pages".');
const ownCss = css.optional().describe('A CSS selector. Inside "each", leave it out to mean the element itself.');

const reading = {
  locale: locale.optional().describe("How a number is written, such as de. Default: the project's, else the page's."),
  regex: regex.optional().describe('Keeps the first group of the first match or, with no group, the whole match.'),
  required: z.boolean().optional().describe('Whether a right record has this value.'),
};

const field = z.strictObject({
  css: ownCss,
  attribute: text.optional().describe('Reads this attribute, not the text. src and href are made absolute.'),
  jsonLd: text.optional().describe("A path in the page's JSON-LD, such as Product.offers.price, in place of css."),
  type: z.enum(['text', 'html', 'number', 'url']).optional(),
  multiple: z.boolean().optional().describe('Keeps every match, as a list.'),
  ...reading,
});

const column = z.strictObject({
  header: text.describe("The text of the column's header."),
  type: z.enum(['text', 'number']).optional(),
  ...reading,
});

const table = z.strictObject({
  css: css.describe('The table or tables.'),
  headerRow: css.optional(),
  dataRows: css.optional(),
  columns: z.record(z.string(), z.union([text, column], 'Give the text of a header, or keys such as "header".')),
});

const follow = z.strictObject({
  css: ownCss,
  page: pageName,
  pagination: z.boolean().optional().describe("More of the same list. Default: true for the page's own type."),
  from: z.enum(['href', 'attributes', 'script', 'text', 'auto']).optional().describe('Where the URL is.'),
});

const interaction = z.strictObject({
  clickMore: css.optional().describe('A button that adds to the page. The page is read after the last click.'),
  clickPages: css.optional().describe('A button that replaces the list. The page is read before and after each click.'),
  scroll: z
    .union([z.literal(true), css], 'Give true, or a CSS selector for the elements that scrolling adds.')
    .optional()
    .describe('Scrolls to the end of the page or, given CSS, to its last match.'),
  max: whole(1, MAX_REPEATS).default(DEFAULT_REPEATS).describe('The most clicks or scrolls.'),
});

export type InteractionEntry = z.output<typeof interaction>;
export type FieldEntry = z.output<typeof field>;
export type ColumnEntry = z.output<typeof column>;

/** What a page and a repeated element both hold. */
export interface Contents {
  fields?: Record<string, string | FieldEntry> | undefined;
  follow?: z.output<typeof follow>[] | undefined;
  tables?: z.output<typeof table>[] | undefined;
  each?: (Contents & { css: string; limit?: number | undefined })[] | undefined;
}

const repeated: z.ZodType<NonNullable<Contents['each']>[number]> = z
  .lazy(() =>
    z.strictObject({
      css: css.describe('The repeated element. Each match is a record.'),
      limit: whole(1, 1_000_000).optional().describe('Reads only the first so many matches.'),
      ...contents,
    }),
  )
  .meta({ id: 'repeatedElement' });

const contents = {
  fields: z
    .record(z.string(), z.union([css, field], 'Give a CSS selector, or keys such as "css".'))
    .meta({ id: 'fields' })
    .optional()
    .describe('Each is a key of an exported record.'),
  follow: z.array(follow).meta({ id: 'follow' }).optional().describe('Links to open. Every match is followed.'),
  tables: z.array(table).meta({ id: 'tables' }).optional().describe('Each data row is a record.'),
  each: z.array(repeated).optional().describe('Repeated elements, with fields and links of their own.'),
};

export const pages = z.record(
  z.string(),
  z.strictObject({
    marker: css.optional().describe('CSS that a right page has.'),
    empty: css.optional().describe('CSS that a legitimately empty page has.'),
    interactions: z.array(interaction).optional().describe('With fulljs, what to do before reading, in order.'),
    ...contents,
  }),
);
