import { resolve } from 'node:path';
import { activityOf } from '../db/activity.js';
import { precedentsOf, reviewById, robotsFileOf } from '../db/reviews.js';
import { MayfetchError } from '../errors.js';
import { moment } from '../figures.js';
import { saveOutput } from '../formats/save.js';
import { lastActive, listRuns, runNumbered } from '../job/history.js';
import type { Review } from '../model/review.js';
import { type ProjectSource, projectFrom } from '../project/load.js';
import type { Project } from '../project/types.js';
import { warnOfUnknownOptions } from '../unknown-options.js';
import { VERSION } from '../version.js';
import { html } from './html.js';
import { linesOf, type RobotsFiles, reviewSection, robotsSection } from './review-sections.js';
import { runDetails, runSummary } from './run-sections.js';
import { STYLE } from './style.js';

export interface ReportOptions {
  /** Default: the latest pilot or run. */
  readonly run?: number;
  /** Default: report.html in the working folder. */
  readonly output?: string;
}

/** Writes one self-contained HTML file, and gives its absolute path. */
export async function writeReport(source?: ProjectSource, options: ReportOptions = {}): Promise<string> {
  warnOfUnknownOptions(options, ['run', 'output'], 'writeReport');
  const project = await projectFrom(source);
  const { output = 'report.html' } = options;
  await saveOutput(project, output, await reportOf(project, options.run));
  return resolve(output);
}

/** @internal */
export async function reportOf(project: Project, id: number | undefined): Promise<string> {
  const runs = await listRuns(project);
  const run = id === undefined ? lastActive(runs) : runNumbered(runs, id);
  const { latest } = await precedentsOf(project);
  const review = run ? await reviewById(project, run.reviewId) : latest;
  if (!review || !latest) {
    const message = run
      ? `Review ${run.reviewId}, which ${run.kind} ${run.id} went by, is not in the review log. Restore reviews.sqlite.`
      : 'There is nothing to report yet. Start with mayfetch review.';
    throw new MayfetchError('NO_REVIEW', message);
  }
  const files = await robotsFiles(project, review);
  const activity = run && (await activityOf(project, run.id));
  const page = html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${review.project}: ${run ? `${run.kind} ${run.id}` : `review ${review.id}`}</title>
${STYLE}</head>
<body><header><h1>${review.project}</h1><p>${review.purpose}</p></header>
<main>${run && activity ? runSummary(run, activity) : html`<p class="note">No pilot or run has started yet.</p>`}
${reviewSection(review, latest, files)}
${run && activity && runDetails(run, activity)}
${robotsSection(review, files)}</main>
<footer>Written by mayfetch ${VERSION} at ${moment(Date.now())}.</footer></body></html>
`;
  return page.text;
}

async function robotsFiles(project: Project, { layers }: Review): Promise<RobotsFiles> {
  const files = new Map<string, string[]>();
  for (const { file } of layers.crawlingRules) {
    const bytes = file && (await robotsFileOf(project, file.sha256));
    if (file && bytes) files.set(file.sha256, linesOf(bytes));
  }
  return files;
}
