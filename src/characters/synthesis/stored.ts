import { csvOf } from "../../base/csv.js";
import { unknownName } from "../../base/names.js";
import { findRun, type Result, storedResults } from "../../runs/runs.js";
import { DEFAULT_STORE, withStore } from "../../runs/store.js";
import { type Label, SYNTHESIZE, type SynthesisRecord } from "./record.js";
import { reportOf, type SynthesisReport } from "./report.js";
import type { Trajectory } from "./trajectory.js";

type Reading = { store?: string };

/** One scenario of a run. One that got no reply has only its cause. */
export type TrajectoryRow = Label & (Trajectory | { status: "error"; cause: string });

export const rowOf = ({ label, output, failure = "" }: Result<Label, Trajectory>): TrajectoryRow => ({
  ...label,
  ...(output ?? { status: "error", cause: failure }),
});

/** The report of a stored synthesis: its id, the start of its id, or "last". */
export const readSynthesis = (run: string, { store = DEFAULT_STORE }: Reading = {}): Promise<SynthesisReport> =>
  withStore(store, "read", (opened) => reportOf(opened, findRun<SynthesisRecord>(opened, run, SYNTHESIZE)));

/** A stored synthesis's scenarios, one at a time, with every candidate, critique and guidance. */
export function* readTrajectories(run: string, { store = DEFAULT_STORE }: Reading = {}): Iterable<TrajectoryRow> {
  for (const result of storedResults<Label, Trajectory>(store, run, SYNTHESIZE)) yield rowOf(result);
}

export function readTrajectory(run: string, item: string, reading: Reading): TrajectoryRow {
  const items: string[] = [];
  for (const row of readTrajectories(run, reading)) {
    if (row.item === item) return row;
    items.push(row.item);
  }
  throw unknownName("item", item, items);
}

/** JSON Lines has whole trajectories; CSV has each one's outcome. */
export function* trajectoryLines(run: string, format: "jsonl" | "csv", reading: Reading): Iterable<string> {
  if (format === "csv")
    yield csvOf([["item", "name", "slot", "status", "score", "scenario", "instruction", "thinking", "answer"]]);
  for (const row of readTrajectories(run, reading)) {
    if (format === "jsonl") {
      yield `${JSON.stringify(row)}\n`;
      continue;
    }
    const { situation, best, rewrite, final }: Partial<Trajectory> = row.status === "error" ? {} : row;
    const take = final?.rewritten ? rewrite : best;
    const texts = [situation?.scenario, situation?.instruction, take?.thinking, take?.answer];
    yield csvOf([[row.item, row.name, row.slot, row.status, take?.critique?.score, ...texts]]);
  }
}
