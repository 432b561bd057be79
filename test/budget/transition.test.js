import assert from 'node:assert';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { paceOf } from '../../dist/budget/pace.js';
import { LEASE_MS, NEW_HOST } from '../../dist/budget/state.js';
import { neededUntil, transition } from '../../dist/budget/transition.js';
import { holds } from '../support/property.js';

const MIDNIGHT = Date.UTC(2030, 0, 1);
const MINUTE = 60_000;
const demandOf = (given) => ({ intervalMs: 0, statedMs: 0, concurrency: 2, visitTimes: [], ...given });

/** A host on a fake clock. Its state passes through JSON, as in a store, but for the long tail of a simulation. */
class Host {
  state = NEW_HOST;
  now = MIDNIGHT;
  #issued = 0;
  #applied = 0;

  apply(event) {
    const [state, decision] = transition(this.state, event, this.now);
    this.state = this.#applied++ < 200 ? JSON.parse(JSON.stringify(state)) : state;
    return decision;
  }

  ask(demand, jitter) {
    const id = `${this.#issued++}`;
    return { id, ...this.apply({ type: 'ask', id, demand, jitter }) };
  }

  /** Waits for a turn, and makes a request that takes no time. */
  request(demand, jitter, answerAt) {
    let decision = this.ask(demand, jitter);
    while (decision.kind !== 'grant') {
      const until = decision.until ?? this.now + 100;
      // Not `expect`, which would take most of a simulation's time.
      assert(until > this.now);
      this.now = until;
      decision = this.ask(demand, jitter);
    }
    if (decision.intervalMs > 0) this.apply({ type: 'sent', id: decision.id });
    const answer = answerAt && { ...answerAt(this.now), epoch: decision.epoch };
    this.apply({ type: 'release', id: decision.id, used: true, answer });
    return { at: this.now, epoch: decision.epoch, status: answer?.status };
  }

  throttle(epoch, waitMs) {
    this.apply({ type: 'throttled', epoch, waitMs, reason: 'it answered 429' });
  }
}

const intervals = fc.constantFrom(0, 1, 40, 1000, 7000);
const demands = fc
  .record({ intervalMs: intervals, statedMs: intervals, concurrency: fc.integer({ min: 1, max: 3 }) })
  .map(demandOf);
const steps = fc.array(
  fc.record({
    type: fc.constantFrom(
      'ask',
      'ask',
      'ask',
      'sent',
      'sent',
      'release',
      'release',
      'renew',
      'throttled',
      'exhausted',
      'ask-for-robots',
    ),
    afterMs: fc.constantFrom(0, 1, 39, 500, 999, 1020, 3999, 7100, 30_000),
    pick: fc.nat(5),
    waitMs: fc.constantFrom(0, 300, 5000),
    jitter: fc.constantFrom(0, 0.5),
  }),
  { maxLength: 120, size: 'max' },
);

/** Plays the steps, keeping its own account of what the site has seen and asked for. */
function play(jobs, script, onGrant = () => {}) {
  const host = new Host();
  const seen = { lastStart: 0, quietUntil: 0, held: [] };
  for (const { type, afterMs, pick, waitMs, jitter } of script) {
    host.now += afterMs;
    const { now } = host;
    seen.held = seen.held.filter(({ until }) => until > now);
    const lease = seen.held[pick % seen.held.length];
    if (type === 'ask') {
      const demand = jobs[pick % jobs.length];
      const { kind, id, epoch, intervalMs } = host.ask(demand, jitter);
      if (kind !== 'grant') continue;
      onGrant(seen, demand, now);
      seen.held.push({ id, epoch, demand, until: now + LEASE_MS, isSent: intervalMs === 0 });
      seen.lastStart = now;
    } else if (type === 'ask-for-robots') {
      if (host.apply({ type }).kind === 'grant') expect(now).toBeGreaterThanOrEqual(seen.quietUntil);
    } else if (lease) {
      host.apply({ type, ...lease, waitMs, used: true, reason: 'it said so' });
      if (type === 'throttled' || type === 'exhausted') seen.quietUntil = Math.max(seen.quietUntil, now + waitMs);
      if (type === 'renew') lease.until = now + LEASE_MS;
      if (type === 'release') lease.until = 0;
      if ((type === 'sent' || type === 'release') && !lease.isSent) [seen.lastStart, lease.isSent] = [now, true];
    }
  }
  return { host, seen };
}
const fleets = fc.array(demands, { minLength: 1, maxLength: 3 });

test('no order of events gets a permit inside a gap, inside a pause or over the concurrency', () => {
  let grants = 0;
  const check = ({ lastStart, quietUntil, held }, { intervalMs, statedMs, concurrency }, now) => {
    grants++;
    expect(now - lastStart).toBeGreaterThanOrEqual(Math.max(intervalMs, statedMs));
    expect(now).toBeGreaterThanOrEqual(quietUntil);
    expect(held.length).toBeLessThan(Math.min(concurrency, ...held.map(({ demand }) => demand.concurrency)));
  };
  holds(fc.property(fleets, steps, (jobs, script) => void play(jobs, script, check)));
  expect(grants).toBeGreaterThan(500);
});

test('whatever happened, the state is kept while it binds, and the host recovers', () => {
  holds(
    fc.property(fleets, steps, (jobs, script) => {
      const { host, seen } = play(jobs, script);
      expect(neededUntil(host.state, host.now)).toBeGreaterThanOrEqual(seen.quietUntil);
      host.now += 120 * MINUTE;
      expect(host.ask(demandOf({ intervalMs: 5 }))).toMatchObject({ kind: 'grant', intervalMs: 5 });
      expect([host.state.leases.length, host.state.jobs.length]).toEqual([1, 1]);
    }),
  );
});

test('a job binds the others throughout a long request', () => {
  const [host, demand] = [new Host(), demandOf({ concurrency: 1 })];
  const { id } = host.ask(demand);
  for (let second = 0; second < 30; second++) {
    host.now += 1000;
    host.apply({ type: 'renew', id, demand });
    expect(host.ask(demandOf({ concurrency: 5 })).kind).toBe('busy');
  }
});

test('a gap is the interval and its jitter, and little more', () => {
  holds(
    fc.property(
      fc.integer({ min: 200, max: 1e8 }),
      fc.double({ min: 0, max: 10, noNaN: true }),
      (intervalMs, jitter) => {
        const [host, demand] = [new Host(), demandOf({ intervalMs })];
        const first = host.request(demand, jitter).at;
        const share = (host.request(demand, jitter).at - first) / (intervalMs * (1 + jitter));
        expect(share).toBeGreaterThanOrEqual(1);
        expect(share).toBeLessThan(1.03);
      },
    ),
  );
});

test('after a 429, however many answers carry it, the real rate is halved for a minute', () => {
  const waits = fc.array(fc.constantFrom(null, 0, 1000, 90_000, 2 ** 32), { minLength: 1, maxLength: 8 });
  holds(
    fc.property(fc.integer({ min: 5, max: 20_000 }), waits, (realGapMs, waitsMs) => {
      const [host, demand] = [new Host(), demandOf()];
      for (let sent = 0; sent < 20; sent++) {
        host.now += realGapMs;
        host.request(demand);
      }
      const refusedAt = host.now;
      for (const waitMs of waitsMs) host.throttle(0, waitMs);
      const resumedAt = host.request(demand).at;
      expect(resumedAt - refusedAt).toBeGreaterThanOrEqual(Math.max(1000, ...waitsMs));
      const { intervalMs } = paceOf(host.state, resumedAt + MINUTE);
      expect(intervalMs).toBeGreaterThanOrEqual(2 * realGapMs);
      expect(intervalMs).toBeLessThanOrEqual(4 * realGapMs);
    }),
  );
});

test('over three hours it settles below a hidden rate, and still uses much of it', () => {
  holds(
    fc.property(fc.integer({ min: 1500, max: 10_000 }), fc.constantFrom(0, 1000), (hiddenMs, intervalMs) => {
      const [host, demand] = [new Host(), demandOf({ intervalMs })];
      let [lastAt, served, refused] = [0, 0, 0];
      while (host.now < MIDNIGHT + 180 * MINUTE) {
        const { at, epoch } = host.request(demand);
        if (at - lastAt < hiddenMs) {
          refused++;
          host.throttle(epoch, null);
        } else served++;
        lastAt = at;
      }
      expect(refused / served).toBeLessThan(0.015);
      expect((served * hiddenMs) / (180 * MINUTE)).toBeGreaterThan(0.6);
    }),
    8,
  );
});

/** Asks for one page after another, each up to `most` times. Gives every answer, and the longest gap that was imposed. */
function crawl(minutes, intervalMs, most, statusOf) {
  const [host, demand, answers] = [new Host(), demandOf({ intervalMs }), []];
  let slowestMs = 0;
  for (let page = 0; host.now < MIDNIGHT + minutes * MINUTE; page++) {
    for (let tries = 0; tries < most; tries++) {
      answers.push(host.request(demand, 0, (at) => ({ page, status: statusOf(page, at) })));
      slowestMs = Math.max(slowestMs, paceOf(host.state, host.now).intervalMs);
      if (answers.at(-1).status === 200) break;
    }
  }
  return { answers, slowestMs };
}

test.each([3, 1])('it settles below a limit that answers 503, with %i tries for a page', (tries) => {
  holds(
    fc.property(fc.integer({ min: 1500, max: 5000 }), fc.constantFrom(100, 1000), (hiddenMs, intervalMs) => {
      let servedAt = 0;
      const { answers } = crawl(120, intervalMs, tries, (_, at) => {
        if (at - servedAt < hiddenMs) return 503;
        servedAt = at;
        return 200;
      });
      const served = answers.filter(({ status }) => status === 200).length;
      expect(served / answers.length).toBeGreaterThan(0.9);
      expect((served * hiddenMs) / (120 * MINUTE)).toBeGreaterThan(0.4);
    }),
    8,
  );
});

test.each([
  ['an outage', (_, at) => at > MIDNIGHT + MINUTE && at < MIDNIGHT + 6 * MINUTE, 2500],
  ['a third of the pages, broken for good', (page) => page % 3 === 0, 3000],
  ['one broken page', (page) => page === 7, 1000],
])('503s from %s slow a host once at most', (_, fails, atMostMs) => {
  expect(crawl(10, 1000, 3, (page, at) => (fails(page, at) ? 503 : 200)).slowestMs).toBeLessThanOrEqual(atMostMs);
});

test('broken pages that are never asked for again slow a host only so far', () => {
  expect(crawl(60, 1000, 1, (page) => (page % 3 === 0 ? 503 : 200)).slowestMs).toBeLessThan(12_000);
});

test('a request waits for the first minute of a Visit-time, across midnight too', () => {
  const minutes = fc.nat(1439);
  holds(
    fc.property(minutes, minutes, minutes, (from, to, start) => {
      fc.pre(from !== to);
      const isOpen = (minute) => (from < to ? minute >= from && minute < to : minute >= from || minute < to);
      let first = start;
      while (!isOpen(first % 1440)) first++;
      const host = new Host();
      host.now += start * MINUTE;
      expect(host.request(demandOf({ visitTimes: [{ from, to }] })).at).toBe(MIDNIGHT + first * MINUTE);
    }),
  );
});
