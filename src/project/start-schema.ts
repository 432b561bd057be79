import { z } from 'zod';
import { pageName } from './page-schema.js';
import { pattern, regex, text, url, whole } from './values.js';

export const pageUrl = z.strictObject({ url: url.describe('A page in the scope.'), page: pageName });

const share = 'Give a number from 0 to 1.';
export const start = z.strictObject({
  url: url.optional().describe('One page in the scope.'),
  urls: text.optional().describe('The path of a text or CSV file of URLs. Its other columns pass into the records.'),
  range: z
    .strictObject({
      from: whole(0, Number.MAX_SAFE_INTEGER).default(1).describe('The first number.'),
      to: whole(0, Number.MAX_SAFE_INTEGER).optional().describe('The last. Default: until no new rows come, or a 404.'),
      step: whole(1, Number.MAX_SAFE_INTEGER).default(1).describe('What is added each time.'),
    })
    .optional()
    .describe('The numbers that take the place of {n} in the url.'),
  sitemap: text.optional().describe('"robots" for the sitemaps that robots.txt lists, or the URL of one.'),
  match: pattern.optional().describe("Keeps the sitemap's URLs that match this robots.txt pattern."),
  regex: regex.optional().describe("Keeps the sitemap's URLs that match this regex."),
  minPriority: z
    .number()
    .min(0, share)
    .max(1, share)
    .optional()
    .describe("Keeps the sitemap's URLs of this priority or more."),
  page: pageName,
});
