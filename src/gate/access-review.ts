import type { Store } from '../store/types.js';

const ACCESS_PREFIX = 'access:';

/** A person's decision to go on with an origin that refuses or challenges a request for its robots.txt. */
export interface AccessReview {
  readonly reviewedAt: number;
  readonly note: string;
}

export async function accessReviewOf(store: Store, origin: string): Promise<AccessReview | undefined> {
  return (await store.read<AccessReview>(ACCESS_PREFIX + origin)).state;
}

/** With a null note, withdraws the review. */
export function recordAccessReview(store: Store, origin: string, note: string | null): Promise<null> {
  const forGood = { expiresAt: Number.POSITIVE_INFINITY, neededUntil: Number.POSITIVE_INFINITY };
  return store.update<AccessReview, null>(ACCESS_PREFIX + origin, (_, now) => ({
    result: null,
    write: note === null ? null : { state: { reviewedAt: now, note }, ...forGood },
  }));
}
