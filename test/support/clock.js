import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { setImmediate as turn } from 'node:timers/promises';
import { onTestFinished, vi } from 'vitest';

/** For the current test. `pass` lets time go by at once, and `step` sets the machine's clock. Timers stay real. */
export function fakeClock() {
  const [realNow, realMonotonic] = [Date.now, process.hrtime.bigint];
  let [passedMs, steppedMs] = [0, 0];
  // Plain functions, since a spy would record every call.
  Date.now = () => realNow() + passedMs + steppedMs;
  process.hrtime.bigint = () => realMonotonic() + BigInt(passedMs) * 1_000_000n;
  onTestFinished(() => {
    [Date.now, process.hrtime.bigint] = [realNow, realMonotonic];
  });
  return {
    pass(ms) {
      passedMs += ms;
    },
    step(ms) {
      steppedMs += ms;
    },
  };
}

const isUsingFiles = () => process.getActiveResourcesInfo().some((name) => /^(FSReq|CloseReq)/.test(name));

/**
 * For the current test, timers too: time stands still but for `pass`, `step` and `until`, so half an hour's wait takes a
 * moment. Servers have to be in this process, and use the global `setTimeout`.
 */
export function simulatedClock(start) {
  const toFake = ['Date', 'performance', 'hrtime', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'];
  vi.useFakeTimers({ now: new Date(start), toFake });
  // Time moves in short strides after each request, or a timeout could come before an answer that is on its way.
  let strideMs = 1;
  const slowDown = () => (strideMs = 1);
  subscribe('undici:request:create', slowDown);
  onTestFinished(() => {
    unsubscribe('undici:request:create', slowDown);
    vi.useRealTimers();
  });
  return {
    pass: (ms) => vi.advanceTimersByTime(ms),
    step: (ms) => vi.setSystemTime(Date.now() + ms),
    /** Goes from timer to timer until the work is done, with a turn of the loop between for sockets to be heard. */
    async until(work) {
      let isDone = false;
      const done = () => (isDone = true);
      work.then(done, done);
      for (slowDown(); !isDone; await turn()) {
        if (isUsingFiles()) continue;
        const stride = setTimeout(() => (strideMs = Math.min(strideMs * 1.1, 5000)), Math.round(strideMs));
        vi.advanceTimersToNextTimer();
        clearTimeout(stride);
      }
      return work;
    },
  };
}
