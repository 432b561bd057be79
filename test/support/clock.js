import { onTestFinished } from 'vitest';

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
