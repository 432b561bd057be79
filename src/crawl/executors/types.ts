import type { MayRedirect, PageRequest, Unchanged, Visit } from '../../model/page.js';
import type { LoggedRequest } from '../../model/run.js';
import type { Progress } from '../progress.js';

export interface TrafficListener {
  onRequest(request: LoggedRequest): void;
  /** A 429 that the gate holds back, to resend. */
  onThrottled(answer: { readonly url: string; readonly body: Uint8Array }): void;
}

/** Loads and reads pages: in this process, or on workers. */
export interface Executor {
  /** How many pages it may be given at once. */
  readonly capacity: number;
  /** Why it is reading nothing, where the run's own gate cannot know. */
  readonly waiting?: Progress['waiting'];
  /** Once the signal fires, nothing more is sent for the page. Otherwise it rejects only if the run cannot go on. */
  visit(request: PageRequest, signal: AbortSignal, mayRedirect?: MayRedirect): Promise<Visit | Unchanged>;
  /** Tells of the traffic that the run's own gate does not see. Returns a function that stops. */
  watch?(listener: TrafficListener): () => void;
  close(): Promise<void>;
}
