import { defineConfig } from "vitest/config";

// The embedded engine and the trainer take every core, and slow to a crawl beside another job.
const ALONE = ["test/**/real-*.test.ts"];

export default defineConfig({
  test: {
    testTimeout: 120_000,
    // The first test of a real model downloads it.
    hookTimeout: 600_000,
    projects: [
      {
        extends: true,
        test: { name: "scripted", include: ["test/**/*.test.ts"], exclude: ALONE, maxWorkers: "100%" },
      },
      {
        extends: true,
        test: { name: "real", include: ALONE, fileParallelism: false, sequence: { groupOrder: 1 } },
      },
    ],
  },
});
