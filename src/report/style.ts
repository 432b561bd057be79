import { html } from './html.js';

export const STYLE = html`<style>
:root {
  color-scheme: light dark;
  --page: #f6f5f1; --card: #fff; --ink: #1e2527; --soft: #59656a; --rule: #dddcd5;
  --good: #27757d; --faint: #c3dde0; --caution: #946200; --bad: #b3261e;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #14181a; --card: #1c2225; --ink: #e3e8e8; --soft: #9fadb1; --rule: #333d41;
    --good: #6cb8c0; --faint: #2d4a50; --caution: #edc36b; --bad: #ff9c92;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 58rem; margin: 0 auto; padding: 2rem clamp(0.6rem, 3vw, 2rem);
  background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 15px / 1.5 system-ui, "Segoe UI", "Liberation Sans", sans-serif; font-variant-numeric: tabular-nums;
}
h1 { margin: 0; font-size: 1.8rem; line-height: 1.2; }
h2 { margin: 0 0 0.75rem; font-size: 1.2rem; }
h3 { margin: 1.4rem 0 0.4rem; font-size: 1rem; }
h2 + h3 { margin-top: 0; }
p, ul, dl { margin: 0.5rem 0; }
ul { padding-left: 1.2rem; }
small, .note, dt, th, footer { color: var(--soft); font-weight: 400; }
small, .note, th, footer { font-size: 0.85rem; }
code, pre { font: 0.85rem / 1.5 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace; }
pre { margin: 0.5rem 0; padding: 0.75rem; border-radius: 6px; background: var(--page); white-space: pre-wrap; }
section {
  margin: 1rem 0; padding: clamp(0.8rem, 3vw, 1.5rem);
  border: 1px solid var(--rule); border-radius: 10px; background: var(--card);
}
dl { display: grid; grid-template-columns: minmax(6.8rem, 22%) 1fr; gap: 0.2rem 0.8rem; }
dd { min-width: 0; margin: 0; }
.journal { grid-template-columns: max-content 1fr; gap: 0.5rem 1.2rem; }
.journal p, .journal dl { margin: 0.25rem 0 0; }
.journal dl { grid-template-columns: max-content 1fr; }
.next { padding: 0.5rem 0.8rem; border-left: 3px solid var(--caution); background: var(--page); }
.exact { font-size: 0.7rem; }
code { direction: ltr; unicode-bidi: isolate; }
dd > ul { margin: 0; }
table { width: 100%; margin: 0.5rem 0; border-collapse: collapse; }
th, td { padding: 0.35rem 0.8rem 0.35rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
th, .badge { white-space: nowrap; }
.good { color: var(--good); }
.faint { color: var(--faint); }
.caution { color: var(--caution); }
.bad { color: var(--bad); }
.plain, .pause { color: var(--soft); }
.track, .grid { color: var(--rule); }
.badge { padding: 0.05rem 0.6rem; border: 1px solid; border-radius: 1rem; font-size: 0.85rem; font-weight: 600; vertical-align: 0.08em; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(6.5rem, 1fr)); margin: 0.5rem 0; color: var(--soft); font-size: 0.85rem; }
.figures b { display: block; color: var(--ink); font-size: 1.4rem; font-weight: 600; }
figure { margin: 0.75rem 0; }
figcaption { display: flex; flex-wrap: wrap; gap: 0 1rem; font-size: 0.85rem; }
figcaption b { margin-right: auto; font-weight: 600; }
figcaption i { display: inline-block; margin-right: 0.35rem; border: 5px solid; vertical-align: middle; }
figcaption i.level { width: 14px; border-width: 2px 0 0; }
figcaption i.pause { height: 14px; border-width: 0 0 0 2px; border-style: dashed; }
.plot { padding: 1.2rem 2px 1.6rem 2.9rem; }
svg { display: block; width: 100%; height: 140px; overflow: visible; }
rect { fill: currentColor; }
line { stroke: currentColor; }
line.level { stroke-width: 2; }
line.pause { stroke-width: 2; stroke-dasharray: 4 3; }
text { fill: var(--soft); font-size: 12px; }
.bars { display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr) auto; gap: 0.3rem 0.8rem; align-items: center; }
.bars svg { height: 10px; }
.bars svg + span { font-size: 0.85rem; text-align: right; }
@media (max-width: 36rem) {
  .journal { grid-template-columns: 1fr; gap: 0; }
  .journal > dt { margin-top: 0.6rem; font-size: 0.85rem; }
}
@media print {
  :root { color-scheme: light; --page: #fff; }
  body { max-width: none; padding: 0; font-size: 10pt; }
  section { padding: 1rem 0 0; border-width: 1px 0 0; border-radius: 0; }
  h2, h3 { break-after: avoid; }
  figure, tr, .figures { break-inside: avoid; }
}
</style>`;
