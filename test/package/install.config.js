import { defineConfig } from 'vitest/config';

// Apart from `npm test`, since this alone needs the npm registry.
export default defineConfig({
  test: {
    include: ['test/package/install.js', 'test/package/install-robots.js'],
    env: { MAYFETCH_STORE: 'memory' },
    testTimeout: 120_000,
    hookTimeout: 600_000,
  },
});
