import type { Activity, Causes } from '../db/activity.js';
import { counted, duration, moment, percentOf, whole } from '../figures.js';
import { hostOf } from '../gate/host-budget.js';
import type { FieldFill, PageState, RunState, RunSummary } from '../model/run.js';
import { barChart, latencyChart, rateChart } from './charts.js';
import { badge, type Content, code, facts, html, list, type Markup, type Tone, table } from './html.js';

const TONES: Readonly<Record<RunState, Tone>> = {
  running: 'plain',
  paused: 'caution',
  interrupted: 'caution',
  abandoned: 'plain',
  passed: 'good',
  failed: 'bad',
  accepted: 'good',
  rejected: 'bad',
};

const PAGE_STATES: Readonly<Record<PageState, string>> = {
  done: 'read',
  empty: 'declared empty',
  blank: 'with no data',
  failed: 'failed',
  skipped: 'skipped',
  duplicate: 'redirected to a known page',
  queued: 'still queued',
};

export function runSummary(run: RunSummary, { requests, pauseCount }: Activity): Markup {
  const { pages, records, quarantined, medianLatencyMs } = run.totals;
  const figures = Object.entries({
    Records: whole(records),
    Quarantined: whole(quarantined),
    Requests: whole(requests),
    'Median latency': medianLatencyMs === null ? '–' : duration(medianLatencyMs),
    Pauses: whole(pauseCount),
    'Skipped URLs': whole(pages.skipped),
  });
  const states = (Object.keys(PAGE_STATES) as PageState[]).filter((state) => pages[state] > 0);
  return html`<section><h2>${run.kind === 'pilot' ? 'Pilot' : 'Run'} ${run.id} ${badge(run.state, TONES[run.state])}</h2>
${list(run.reasons)}
<div class="figures">${figures.map(([name, value]) => html`<p><b>${value}</b> ${name}</p>`)}</div>
${facts({
  Started: moment(run.startedAt),
  Stopped: run.endedAt && moment(run.endedAt),
  Pages: states.map((state) => `${whole(pages[state])} ${PAGE_STATES[state]}`).join(', '),
})}</section>`;
}

export function runDetails(run: RunSummary, activity: Activity): Content {
  const { skipped, failed, sitemapProblems } = activity;
  return [
    load(activity),
    fields(run),
    pauses(activity),
    html`<section><h2>Skipped URLs</h2>${skipped.pages ? causes(skipped) : html`<p>No URL was skipped.</p>`}</section>`,
    failed.pages > 0 && html`<section><h2>Failed pages</h2>${causes(failed)}</section>`,
    sitemapProblems.length > 0 && html`<section><h2>Sitemap problems</h2>${list(sitemapProblems)}</section>`,
  ];
}

function load({ requests, hosts, timelines, statuses, pauses }: Activity): Markup {
  if (requests === 0) return html`<section><h2>Requests</h2><p>No request was sent.</p></section>`;
  const charts = timelines.map((timeline) => {
    const times = pauses
      .filter(({ url }) => url === null || !URL.canParse(url) || hostOf(new URL(url)) === timeline.host)
      .map(({ at }) => at);
    return html`<h3>${timeline.host} <small>${counted(timeline.requests, 'request')}</small></h3>${rateChart(timeline, times)}${latencyChart(timeline, times)}`;
  });
  const bars = statuses.map(({ status, count }) => ({
    name: status ?? 'No answer',
    part: count,
    total: requests,
    figure: whole(count),
    tone: statusTone(status),
  }));
  return html`<section><h2>Requests</h2>${charts}
<p class="note">Time runs from the first request, with long waits shortened. Other jobs that share a host's budget are not shown.
${hosts > timelines.length && `These are the busiest ${timelines.length} of ${whole(hosts)} hosts.`}</p>
<h3>Statuses</h3>${barChart(bars)}</section>`;
}

function statusTone(status: number | null): Tone {
  if (status === null || status >= 500) return 'bad';
  if (status >= 400) return 'caution';
  return status >= 300 ? 'plain' : 'good';
}

function fields({ totals: { fill, flags } }: RunSummary): Markup {
  const bar = ({ page, field, required, filled, total }: FieldFill) => ({
    name: html`${field} <small>${page}${required && ', required'}</small>`,
    part: filled,
    total,
    figure: total ? `${percentOf(filled, total)} of ${whole(total)}` : 'no rows',
    tone: required && filled < total ? ('caution' as const) : ('good' as const),
  });
  const flagged = flags.map(({ field, count, text, problem, url }) => [
    field,
    whole(count),
    html`${code(text)}: ${problem}<br><small>${url}</small>`,
  ]);
  return html`<section><h2>Field fill</h2>${fill.length > 0 ? barChart(fill.map(bar)) : html`<p>No field was read.</p>`}
${flagged.length > 0 && html`<h3>Values left empty rather than misread</h3>${table(['Field', 'Values', 'Example'], flagged)}`}</section>`;
}

function pauses({ pauses, pauseCount }: Activity): Markup {
  const entries = pauses.map(
    ({ at, condition, message, url, savedPage }) =>
      html`<h3>${badge(condition, 'caution')} <small>${moment(at)}</small></h3><p>${message}</p>
${facts({ Page: url && code(url), 'Saved as': savedPage && code(savedPage) })}`,
  );
  return html`<section><h2>Pauses</h2>${pauseCount ? entries : html`<p>Nothing paused it.</p>`}
${pauseCount > pauses.length && html`<p class="note">These are the last ${pauses.length} of ${whole(pauseCount)}.</p>`}</section>`;
}

function causes({ pages, groups }: Causes): Content {
  const others = groups.reduce((left, { count }) => left - count, pages);
  return [
    groups.map(
      ({ cause, count, urls }) =>
        html`<h3>${cause ?? 'No cause was recorded'} <small>${counted(count, 'URL')}</small></h3>${list(urls.map(code))}
${count > urls.length && html`<p class="note">And ${whole(count - urls.length)} more.</p>`}`,
    ),
    others > 0 && html`<p class="note">And ${counted(others, 'URL')} for other causes.</p>`,
  ];
}
