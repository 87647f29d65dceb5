import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    globalSetup: 'test/runtime/temporary-home.ts',
    // The default leaves a core free, which halves the speed on two.
    maxWorkers: '100%',
    projects: [
      // No test changes a module, so files share the loaded code and its compiled validators.
      {
        test: {
          name: 'fast',
          isolate: false,
          include: ['test/**/*.test.ts'],
          exclude: ['test/clients/**', 'test/proofs/**'],
          testTimeout: 60_000,
        },
      },
      { test: { name: 'proofs', isolate: false, include: ['test/proofs/**/*.test.ts'], testTimeout: 120_000 } },
      { test: { name: 'clients', include: ['test/clients/**/*.test.ts'], testTimeout: 600_000 } },
    ],
  },
});
