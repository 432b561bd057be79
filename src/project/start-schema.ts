import { z } from 'zod';
import { pageName } from './page-schema.js';
import { pattern, regex, text, url } from './values.js';

export const pageUrl = z.strictObject({ url, page: pageName });

const share = 'Give a number from 0 to 1.';
export const start = z.strictObject({
  url: url.optional(),
  urls: text.optional().describe('The path of a text or CSV file of URLs. Its other columns pass into the records.'),
  sitemap: text.optional().describe('"robots" for the sitemaps that robots.txt lists, or the URL of one.'),
  match: pattern.optional().describe("Keeps the sitemap's URLs that match this robots.txt pattern."),
  regex: regex.optional().describe("Keeps the sitemap's URLs that match this regex."),
  minPriority: z.number().min(0, share).max(1, share).optional(),
  page: pageName,
});
