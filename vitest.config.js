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
        test: {
          name: "scripted",
          include: ["test/**/*.test.ts"],
          exclude: ALONE,
          maxWorkers: "100%",
          // Importing the product anew costs more than most files' tests. So undo whatever a test sets globally.
          isolate: false,
          // These tests reach no network, and every process that they start would load the certificates.
          env: { NODE_EXTRA_CA_CERTS: "" },
        },
      },
      {
        extends: true,
        test: { name: "real", include: ALONE, fileParallelism: false, sequence: { groupOrder: 1 } },
      },
    ],
  },
});
