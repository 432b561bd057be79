import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    // Tests import the built package by its name, and Node loads it as it would for a user.
    server: { deps: { external: [/\/dist\//] } },
    // Tests reach loopback only, and loading extra certificates triples the start-up of each process they spawn.
    env: { NODE_EXTRA_CA_CERTS: '', MAYFETCH_STORE: 'memory' },
    // Most tests wait on a server or a timer, so more files than cores run side by side.
    maxWorkers: 6,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
