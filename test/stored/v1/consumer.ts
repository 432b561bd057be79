// A program written against the first release, which exported few of its types, so that users derived them.
import type { Preferences } from 'mayfetch';
import type * as scrape from 'mayfetch/scrape';

type First<Work extends (...args: never[]) => unknown> = Parameters<Work>[0];
type Project = First<typeof scrape.listRuns>;

export const names = (
  ...projects: (
    | Project
    | First<typeof scrape.exportRecords>
    | First<typeof scrape.exportChanges>
    | First<typeof scrape.writeReport>
  )[]
): string[] => projects.map(({ name }) => name);

export const nameOf = (project: First<typeof scrape.review | typeof scrape.pilot | typeof scrape.run>) =>
  typeof project === 'object' ? project.name : project;

export const keyOf = (project: Project, { key }: scrape.ChangesOptions): string | null => key ?? project.key;

export const unhurried = ({ intervalMs, crawlDelay, requestRate }: Preferences): Preferences => ({
  intervalMs,
  crawlDelay,
  requestRate,
  visitTimes: [],
  contentSignals: [],
  contentUsage: [],
});
