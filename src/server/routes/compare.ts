import { z } from "zod";
import { EVAL } from "../../evaluation/record.js";
import { stampOf } from "../../runs/browse.js";
import type { Store } from "../../runs/store.js";
import { paging, route } from "../route.js";
import { runNamed } from "./runs.js";

function stamped(store: Store, names: readonly string[]): { ids: string[]; stamp: string } {
  const runs = names.map((name) => runNamed(store, name, EVAL));
  return { ids: runs.map(({ id }) => id), stamp: runs.map((run) => stampOf(store, run)).join() };
}

const name = z.string();

export const comparing = [
  route({
    method: "GET",
    path: "/api/compare",
    summary: "Runs in one table, with paired differences and tests",
    returns: "What `mentalize compare --json` prints, and the `uneven` benchmarks, whose items differ between runs",
    query: z.strictObject({
      runs: name.describe("Ids, separated by commas"),
      baseline: name.optional().describe("A method or a model"),
    }),
    handle({ store, folder, background, query }) {
      const { ids, stamp } = stamped(store, query.runs.split(","));
      return background.remembered(stamp, "comparison", folder, ids, query.baseline);
    },
  }),
  route({
    method: "GET",
    path: "/api/compare/items",
    summary: "The items that a cell won or lost against its baseline",
    returns: "{ total, offset, rows: [{ item, question, gold, ours: { answer, score }, theirs }] }",
    query: z.strictObject({
      ...paging,
      outcome: z.enum(["won", "lost"]),
      benchmark: name,
      run: name,
      model: name,
      method: name,
      baseRun: name,
      baseModel: name,
      baseMethod: name,
    }),
    handle({ store, folder, background, query }) {
      const { benchmark, outcome, offset, limit } = query;
      const {
        ids: [run = "", baseRun = ""],
        stamp,
      } = stamped(store, [query.run, query.baseRun]);
      const cell = { run, benchmark, model: query.model, method: query.method };
      const baseline = { run: baseRun, benchmark, model: query.baseModel, method: query.baseMethod };
      return background.remembered(stamp, "disagreements", folder, { cell, baseline, outcome }, { offset, limit });
    },
  }),
];
