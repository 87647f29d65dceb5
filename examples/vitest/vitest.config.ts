import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The SDK waits in real time between retries and polls, which is tight for the default on a busy runner.
  test: { testTimeout: 30_000, hookTimeout: 30_000 },
});
