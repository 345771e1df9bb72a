import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // The embedded engine takes every core, and slows to a crawl beside another job.
    fileParallelism: false,
    testTimeout: 120_000,
    // The first test of a real model downloads it.
    hookTimeout: 600_000,
  },
});
