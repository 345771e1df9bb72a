import { readFile } from "node:fs/promises";
import { InputError } from "../base/errors.js";
import { type Label, SYNTHESIZE, type SynthesisRecord } from "../characters/synthesis/record.js";
import { reportOf, type SynthesisReport } from "../characters/synthesis/report.js";
import { rowOf, type TrajectoryRow } from "../characters/synthesis/stored.js";
import type { Trajectory } from "../characters/synthesis/trajectory.js";
import { type RulePair, rulePair } from "../charts/rule-pair.js";
import { type Comparison, compare } from "../evaluation/compare.js";
import { listingOf, type RunListing } from "../evaluation/listing.js";
import { type ProbeReport, readProbe } from "../evaluation/probe/probe.js";
import { EVAL, type EvalRecord } from "../evaluation/record.js";
import type { Reading } from "../evaluation/stored.js";
import { portableRun } from "../evaluation/viewing/portable.js";
import { pageOf } from "../runs/browse.js";
import type { RunRecord } from "../runs/record.js";
import { findRun, type Run } from "../runs/runs.js";
import { DEFAULT_STORE, type Store, withStore } from "../runs/store.js";
import { builtFile } from "./built.js";

const REPORTED_TRAJECTORIES = 50;

type Content =
  | ({ kind: "eval"; comparison: Comparison } & ReturnType<typeof portableRun>)
  | { kind: "synthesize"; report: SynthesisReport; trajectories: TrajectoryRow[] }
  | { kind: "probe"; report: ProbeReport; rules: RulePair };

export type ReportData = Content & { listing: RunListing; record: RunRecord };

async function contentOf(store: Store, run: Run<RunRecord>, folder: string): Promise<Content> {
  if (run.kind === EVAL)
    return {
      kind: EVAL,
      ...portableRun(store, run as Run<EvalRecord>),
      comparison: await compare([run.id], { store: folder }),
    };
  if (run.kind === SYNTHESIZE) {
    const { rows } = pageOf<Label, Trajectory>(store, run, { offset: 0, limit: REPORTED_TRAJECTORIES });
    return { kind: SYNTHESIZE, report: reportOf(store, run as Run<SynthesisRecord>), trajectories: rows.map(rowOf) };
  }
  if (run.kind === "probe") {
    const report = await readProbe(run.id, { store: folder });
    return { kind: "probe", report, rules: await rulePair(report.rules, {}) };
  }
  const problem = `an HTML report is of an evaluation, a synthesis or a probe, and run ${run.id} is of the kind ${run.kind}`;
  throw new InputError({ problem, fix: "Export it as jsonl or csv." });
}

/** A run as one HTML file, with no script and nothing to load. It is drawn by the viewer's own components. */
export async function htmlReport(name: string, { store: folder = DEFAULT_STORE }: Reading = {}): Promise<string> {
  const data = await withStore(folder, "read", async (store): Promise<ReportData> => {
    const run = findRun<RunRecord>(store, name);
    return { ...(await contentOf(store, run, folder)), listing: listingOf(store, run), record: run.record };
  });
  const { renderReport } = await import(builtFile("web/report.js").href);
  return renderReport(data, await readFile(builtFile("web/style.css"), "utf8"));
}
