import { counted, duration, durationText, moment, whole } from '../figures.js';
import type { Load, OriginRules, Overlap, ReadOrigin, Review, ReviewOutcome } from '../model/review.js';
import type { Layer } from '../project/types.js';
import { approvalText } from '../review/hosts.js';
import { readable, readSource } from '../robots/source.js';
import { badge, type Content, code, facts, html, list, type Markup, type Tone, table } from './html.js';

/** The lines of each robots.txt that a review read, by its hash. */
export type RobotsFiles = ReadonlyMap<string, readonly string[]>;

const MAX_ROWS = 50;
const MAX_FILE_LINES = 2000;
const MAX_LINE_LENGTH = 2000;
const OUTCOMES: Readonly<Record<ReviewOutcome, Tone>> = {
  proceed: 'good',
  change: 'caution',
  ask: 'caution',
  stop: 'bad',
};
const STATUSES: Readonly<Record<Layer['status'], Tone>> = { clear: 'good', unsure: 'caution', blocked: 'bad' };

export function linesOf(bytes: Uint8Array): string[] {
  const source = readSource(bytes);
  const lines = readable(source, 0, source.text.length).split(/\r\n?|\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines.map((line) => (line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line));
}

const yesNo = (value: boolean): string => (value ? 'yes' : 'no');
const outcomeOf = ({ outcome }: Review): Markup => badge(outcome, OUTCOMES[outcome]);
const more = (total: number, shown: number): Content =>
  total > shown && html`<p class="note">And ${whole(total - shown)} more.</p>`;
const cappedTable = (heading: string[], rows: Content[][]): Content =>
  rows.length > 0 && [table(heading, rows.slice(0, MAX_ROWS)), more(rows.length, MAX_ROWS)];
const overlaps = (heading: string, found: readonly Overlap[]): Content =>
  cappedTable(
    [heading, 'For example'],
    found.map(({ rule, url }) => [html`${code(rule.text)} <small>line ${rule.line}</small>`, code(url)]),
  );

export function reviewSection(review: Review, latest: Review, files: RobotsFiles): Markup {
  const { agent, scope, qualified, layers } = review;
  const { access, terms, dataRights } = layers;
  const probes = access.probes.map(({ url, status, met, detail }) => [
    code(url),
    `${status ?? 'No answer'}, ${met}${detail ? `: ${detail}` : ''}`,
  ]);
  return html`<section><h2>Review ${review.id} ${outcomeOf(review)}</h2>
${latest.id !== review.id && html`<p>The run went by this review. The latest is review ${latest.id}, of ${moment(latest.reviewedAt)}: ${outcomeOf(latest)}</p>`}
${list(review.reasons)}
${facts({
  'Next steps': review.outcome !== 'proceed' && list(review.nextSteps),
  [review.accepted ? 'Accepted changes' : 'Changes']: list(review.changes.map(({ message }) => message)),
  Reviewed: moment(review.reviewedAt),
  Owner: review.owner,
  Agent: `${agent.token} (${agent.contact})`,
  Scope: html`Up to ${counted(scope.maxPages, 'page')} under ${code(scope.paths.join(', '))} on ${scope.origins.join(', ')}`,
  'Other hosts approved': list(review.approvedHosts.map(approvalText)),
  'Qualified review': qualified && `${qualified.by}, ${qualified.date}${qualified.note ? `: ${qualified.note}` : ''}`,
})}
<h3>1. Crawling rules</h3>${layers.crawlingRules.map((origin) => originRules(origin, files))}
${overlaps('Will be skipped', review.skipped)}
${load(layers.load)}
${ownerLayer('3. Access controls', access, { Restricted: yesNo(access.restricted) })}
${cappedTable(['Probe', 'What it met'], probes)}
${ownerLayer('4. Terms and agreements', terms, { Alternatives: terms.alternatives })}
${ownerLayer('5. Data rights', dataRights, {
  'Personal data': yesNo(dataRights.personalData),
  'Substantial copying': yesNo(dataRights.substantialCopying),
  Redistribution: yesNo(dataRights.redistribution),
})}
<p class="note">${review.disclaimer}</p></section>`;
}

const ownerLayer = (title: string, { status, note }: Layer, others: Record<string, Content>): Markup =>
  html`<h3>${title} ${badge(status, STATUSES[status])} <small>by the owner's account</small></h3>${facts({ Note: note, ...others })}`;

function originRules(rules: OriginRules, files: RobotsFiles): Content {
  if (rules.file === null) return facts({ Origin: rules.origin, Problem: rules.problem });
  const { origin, file, groupKind, groupLines, patterns, decisions, notes, nearMisses } = rules;
  const group = `${groupKind === 'named' ? 'Names the agent' : 'For every agent (*)'}, at line ${groupLines.slice(0, MAX_ROWS).join(', ')}`;
  return [
    facts({
      Origin: origin,
      Group: groupKind === 'none' ? 'None applies' : group,
      Scope: patterns.map(({ pattern, verdict }) => html`${code(pattern)} is ${verdict}<br>`),
      'The site asks': preferences(rules, files.get(file.sha256) ?? []),
      Notes: list(notes),
    }),
    cappedTable(
      ['URL', 'Verdict'],
      decisions.map(({ url, allowed, reason }) => [
        code(url),
        html`${allowed ? badge('allowed', 'good') : badge('disallowed', 'bad')} ${reason}`,
      ]),
    ),
    overlaps('Faulty rule', nearMisses),
  ];
}

/** In the site's own words. */
function preferences({ preferences }: ReadOrigin, lines: readonly string[]): Content {
  const { crawlDelay, requestRate, visitTimes, contentSignals, contentUsage, licenses = [] } = preferences;
  return [crawlDelay, requestRate, ...visitTimes, ...contentSignals, ...contentUsage, ...licenses]
    .filter((stated) => stated !== null)
    .slice(0, MAX_ROWS)
    .map(({ line }) => html`${code(lines[line - 1] ?? '')} <small>line ${line}</small><br>`);
}

function load({ rate, origins, durationMs, schedule, fits }: Load): Markup {
  return html`<h3>2. Load ${fits ? badge('fits', 'good') : badge('does not fit', 'caution')}</h3>${facts({
    Gap: origins.map(
      ({ origin, intervalMs, setBy }) =>
        html`${duration(intervalMs)} on ${origin}, set by ${setBy === 'project' ? 'the project' : setBy}<br>`,
    ),
    'At once': `Up to ${counted(rate.concurrency, 'request')}`,
    Basis: rate.basis,
    'A full run': durationText(durationMs),
    Schedule: schedule ? html`${code(schedule.cron)} in ${schedule.timezone}` : 'One-off',
  })}`;
}

export function robotsSection({ layers }: Review, files: RobotsFiles): Content {
  const shown = layers.crawlingRules.flatMap(({ file }) => {
    if (file === null) return [];
    const lines = files.get(file.sha256) ?? [];
    const width = String(Math.min(lines.length, MAX_FILE_LINES)).length;
    const numbered = lines
      .slice(0, MAX_FILE_LINES)
      .map((line, index) => html`<span class="plain">${String(index + 1).padStart(width)}</span>  ${line}\n`);
    return html`<h3>${file.url}</h3>
${facts({ Retrieved: `${moment(file.retrievedAt)}, status ${file.status}`, 'SHA-256': code(file.sha256) })}
${lines.length > 0 ? html`<pre>${numbered}</pre>` : html`<p>There was no file, or it was empty.</p>`}${more(lines.length, MAX_FILE_LINES)}`;
  });
  return shown.length > 0 && html`<section><h2>robots.txt as reviewed</h2>${shown}</section>`;
}
