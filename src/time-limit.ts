import { type Context, createContext, Script } from 'node:vm';

const CALL = new Script('work()');
let context: Context | undefined;

/**
 * Runs synchronous work, and stops it wherever it is once `ms` have passed. The result is then that of `late`.
 * No `finally` runs in work that is stopped, so it must hold nothing that needs releasing, and make no use of zlib.
 */
export function withinTime<T>(ms: number, work: () => T, late: () => T): T {
  context ??= createContext();
  context.work = work;
  try {
    return CALL.runInContext(context, { timeout: ms });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    return late();
  } finally {
    context.work = undefined;
  }
}
