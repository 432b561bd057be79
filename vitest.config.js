import { defineConfig } from 'vitest/config';

// These count threads or simulate time, so they must not find the reading threads that another file started.
const ALONE = [
  'alerts/watch',
  'run/threads',
  'schedule/changes',
  'schedule/nights',
  'soak/soak',
  'sweep/sweep',
  'sweep/drift',
  'sweep/stories',
].map((name) => `test/${name}.test.js`);

// Real site software is slow to start, so `npm test` leaves it to `npm run test:sites`.
const SITES = 'test/sites/**/*.test.js';

// These drive fleets of processes, other people's scrapers or long sessions in Chromium, so only `npm run test:all` runs them.
const SYSTEMS = [
  'workers/*',
  'proxy/clients',
  'package/recipes',
  'workbench/{app,build,run,data,schedule}',
  'browser/interactions',
].map((name) => `test/${name}.test.js`);

const COMMON = {
  setupFiles: ['test/support/setup.js'],
  // Tests import the built package by its name, and Node loads it as it would for a user.
  server: { deps: { external: [/\/dist\//] } },
  // Tests reach loopback only, and loading extra certificates triples the start-up of each process they spawn.
  env: { NODE_EXTRA_CA_CERTS: '', MAYFETCH_STORE: 'memory' },
  tags: [{ name: 'slow', description: 'Left out of npm test, and run by npm run test:all.' }],
  unstubEnvs: true,
  restoreMocks: true,
  testTimeout: 60_000,
  hookTimeout: 60_000,
};

export default defineConfig(({ mode }) => ({
  test: {
    projects: [
      // A test of these may be dozens of nights.
      { mode, test: { ...COMMON, name: 'alone', include: ALONE, testTimeout: 400_000 } },
      // Loading and warming the package costs more than most files' tests, so they share their processes.
      {
        test: {
          ...COMMON,
          name: 'shared',
          include: ['test/**/*.test.js'],
          exclude: [...ALONE, ...SYSTEMS, SITES],
          isolate: false,
        },
      },
      { test: { ...COMMON, name: 'systems', include: SYSTEMS, isolate: false } },
      { test: { ...COMMON, name: 'sites', include: [SITES], isolate: false } },
    ],
    // Most tests wait on a server or a timer, so more files than cores run side by side.
    // A project with a setting of its own would ignore --maxWorkers.
    maxWorkers: 6,
  },
}));
