import type { Page } from 'playwright-core';
import { selectOne } from '../../extract/css.js';
import type { PageType } from '../../extract/graph.js';
import { readInTime } from '../../extract/limits.js';
import { sleep } from '../../gate/waiting.js';
import { interact, type Views } from './interact.js';
import { withSnapshot } from './snapshot.js';
import type { Traffic } from './traffic.js';

export interface Waits {
  readonly timeoutMs: number;
  readonly pageLoadDelayMs: number;
}

const POLL_MS = 50;
const SETTLED_MS = 150;
/** With no marker to wait for, a page counts as ready after this long without a request. */
const SETTLED_UNMARKED_MS = 500;
/** A page that polls under ever new queries is never idle. */
const MAX_BUSY_TIMEOUTS = 6;

/** Shows the traffic's document in a page, waits for it, works it, and gives the states to read. */
export async function visit(
  page: Page,
  traffic: Traffic,
  type: PageType,
  waits: Waits,
  signal: AbortSignal,
): Promise<Views> {
  const context = page.context();
  // Answering fails only where the page has closed meanwhile.
  await context.route(
    () => true,
    (route) => traffic.answer(route).catch(() => {}),
  );
  await context.routeWebSocket(
    () => true,
    (socket) => socket.close(),
  );
  context.on('page', (popup) => void popup.close().catch(() => {}));
  const { url } = traffic.document;
  await traffic.open();

  async function until(isMet: () => boolean | Promise<boolean>): Promise<void> {
    const since = performance.now();
    do await sleep(POLL_MS, [signal]);
    while (!(await isMet()) && !traffic.activity.hasStalled(since, waits.timeoutMs * MAX_BUSY_TIMEOUTS));
  }
  const markers = [type.marker, type.empty].filter((css) => css !== undefined);
  const isMarked = (): Promise<boolean> =>
    withSnapshot(page, ({ root }) => readInTime(url, () => markers.some((css) => selectOne(css, root))));
  const isParsed = (): Promise<boolean> =>
    page.evaluate<boolean>('document.readyState !== "loading"').catch(() => false);
  // Asked last: the browser answers only after its scripts have run, and they may have sent a request meanwhile.
  const isIdle = async (ms: number) => traffic.idleMs >= ms && (await isParsed()) && traffic.idleMs >= ms;
  const settle = (ms = SETTLED_MS): Promise<void> => until(() => isIdle(ms));

  // Only an idle page is looked at: a template often holds the marker before its data has come.
  if (type.marker === undefined) await settle(SETTLED_UNMARKED_MS);
  else await until(async () => traffic.idleMs >= waits.timeoutMs || ((await isIdle(SETTLED_MS)) && isMarked()));
  if (waits.pageLoadDelayMs > 0) await sleep(waits.pageLoadDelayMs, [signal]).then(() => settle());
  if (type.marker !== undefined && traffic.hasLoss && !(await isMarked())) traffic.cameToNothing();
  traffic.succeeded();
  return interact(page, [...(type.interactions ?? []), ...(type.optionalInteractions ?? [])], {
    settle: (afterMs) => sleep(afterMs, [signal]).then(() => settle()),
    report: (isNew) => (isNew ? traffic.succeeded() : traffic.cameToNothing()),
  });
}
