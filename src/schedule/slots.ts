import { Cron } from 'croner';
import type { Claim, Schedule } from '../model/schedule.js';

const DAY_MS = 86_400_000;

/** The first slot after a time. A time of day that the clocks skip comes as they jump; one that they repeat comes once. */
export function slotAfter({ cron, timezone }: Schedule, time: number): number {
  return new Cron(cron, { timezone }).nextRun(new Date(time))?.getTime() ?? Number.POSITIVE_INFINITY;
}

/** Whether a run is due, and the claim to store. However many slots have passed, one claim takes them all. */
export function decide(schedule: Schedule, claim: Claim | null, now: number): { isDue: boolean; claim: Claim } {
  // A new or edited schedule has missed nothing.
  if (claim?.schedule.cron !== schedule.cron || claim.schedule.timezone !== schedule.timezone) {
    return { isDue: false, claim: { schedule, until: now } };
  }
  // The clock was wrong when this claim was made. One that is set back only a little repeats no slot.
  if (claim.until > now && claim.until > Math.min(now + DAY_MS, slotAfter(schedule, slotAfter(schedule, now)))) {
    return { isDue: false, claim: { schedule, until: now } };
  }
  const isDue = slotAfter(schedule, claim.until) <= now;
  return { isDue, claim: isDue ? { schedule, until: now } : claim };
}
