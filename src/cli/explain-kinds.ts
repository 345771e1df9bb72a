import { InputError } from "../base/errors.js";
import { print, printJson, printLines } from "./output.js";
import type { RunKind } from "./run-kinds.js";

function kindOf<Report>(
  kind: string,
  read: (run: string, reading: { store: string }) => Promise<Report>,
  textOf: (report: Report) => Promise<string>,
): RunKind {
  return {
    async show(run, { store, json, item, by }) {
      if (item !== undefined || by)
        throw new InputError({ problem: `--item and --by do not apply to the ${kind} run ${run}` });
      const report = await read(run, { store });
      if (json) printJson(report);
      else print(await textOf(report));
    },
    async export(run, { store, json, format }) {
      const { modelRows, rowLines } = await import("../evaluation/model-rows.js");
      const rows = await modelRows(run, kind, store);
      if (json) printJson(rows);
      else await printLines(rowLines(rows, format));
    },
  };
}

/** How `show` and `export` print the runs of `explain`, `rate judge` and `data audit`, and gathered replies. */
export const EXPLAIN_KINDS = {
  probe: kindOf(
    "probe",
    async (run, reading) => (await import("../evaluation/probe/probe.js")).readProbe(run, reading),
    async (report) => (await import("./views/probe.js")).probeText(report),
  ),
  judge: kindOf(
    "judge",
    async (run, reading) => (await import("../evaluation/judge/judge.js")).readJudgement(run, reading),
    async (report) => (await import("./views/judgement.js")).judgementText(report),
  ),
  replies: kindOf(
    "replies",
    async (run, { store }) => (await import("../evaluation/model-rows.js")).modelRows(run, "replies", store),
    async (rows) => (await import("../evaluation/model-rows.js")).rowLines(rows, "jsonl").join("").trimEnd(),
  ),
  rate: kindOf(
    "rate",
    async (run, reading) => (await import("../evaluation/rating/rating.js")).readJudgedSet(run, reading),
    async (report) => (await import("./views/rating.js")).ratingText(report),
  ),
  audit: kindOf(
    "audit",
    async (run, reading) => (await import("../evaluation/audit/model-reading.js")).readVerdicts(run, reading),
    async (report) => (await import("./views/audit.js")).verdictsText(report),
  ),
};
