import { existsSync } from "node:fs";
import { describe } from "vitest";

/** A suite that needs what a machine with only Node lacks. It says why it is skipped; under REQUIRE_ALL it must run. */
function needing(present, what) {
  return (name, body) => {
    if (!present && process.env.REQUIRE_ALL) throw new Error(`"${name}" needs ${what}`);
    describe.skipIf(!present)(present ? name : `${name} (skipped: needs ${what})`, body);
    if (!present) console.warn(`Skipped "${name}": it needs ${what}.`);
  };
}

const isPath = (variable) => existsSync(process.env[variable] ?? "");

export const withData = needing(isPath("MENTALIZE_DATA"), "the benchmarks' files in MENTALIZE_DATA");
