// A program may have made its Project itself, without the keys that are optional there.
import type { Project } from './types.js';

export const DEFAULT_KEPT_BYTES = 2 ** 30;

export const keptLimitOf = ({ keptBytes, review }: Project): number =>
  keptBytes ?? (review.dataRights.personalData ? 0 : DEFAULT_KEPT_BYTES);

export const patienceOf = ({ pause }: Project): number => pause.patienceMs ?? 30 * 60_000;

export const keyFieldsOf = ({ key, keyFields }: Project): readonly string[] =>
  key === null ? (keyFields ?? []) : [key];
