import { defineConfig } from "vitest/config";

// The examples start a process for each command, which is too slow for `npm test`.
export default defineConfig({ test: { include: ["test/manual/*.check.ts"], testTimeout: 600_000 } });
