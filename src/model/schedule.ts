import type { Project } from '../project/types.js';

export type Schedule = NonNullable<Project['schedule']>;

/** How far a project's schedule has been dealt with. */
export interface Claim {
  readonly schedule: Schedule;
  /** No slot at or before this time will start a run. */
  readonly until: number;
}
