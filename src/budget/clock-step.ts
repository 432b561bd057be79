import type { HostState } from './state.js';

/** The same waits, on a clock that has been moved by `ms`. */
export function afterClockStep(state: HostState, ms: number): HostState {
  const { starts, lastRobotsAt, leases, jobs, pause, slowdown, retries, line, unavailable } = state;
  const moved = <Timed extends { readonly until: number }>(one: Timed): Timed => ({ ...one, until: one.until + ms });
  return {
    ...state,
    starts: starts.map((start) => start + ms),
    lastRobotsAt: lastRobotsAt && lastRobotsAt + ms,
    leases: leases.map(moved),
    jobs: jobs.map(moved),
    pause: pause && moved(pause),
    slowdown: slowdown && { ...slowdown, holdUntil: slowdown.holdUntil + ms, floorUntil: slowdown.floorUntil + ms },
    retries: { ...retries, at: retries.at + ms },
    ...(line && { line: line.map(({ id, askAt }) => ({ id, askAt: askAt + ms })) }),
    ...(unavailable && {
      unavailable: { ...unavailable, pages: unavailable.pages.map((one) => ({ ...one, at: one.at + ms })) },
    }),
  };
}
