import { join } from "node:path";
import { expect, it } from "vitest";
import { compare, estimate, evaluate, readReport, storedRuns } from "../../src/index.js";
import { conduct } from "../../src/runs/conduct.js";
import { withStore } from "../../src/runs/store.js";
import { easyRecords, jsonLines, scratch } from "../support/cli.js";
import { scripted } from "../support/scripted.js";

it("lists runs of other kinds, and keeps them out of evaluations' reports", async () => {
  const store = scratch({ "items.jsonl": jsonLines(easyRecords(2)) });
  const options = { store, benchmarks: [join(store, "items.jsonl")], models: [scripted(() => "box")] };
  const evaluation = await evaluate(options);
  const record = { version: "0", seed: 0, models: [], benchmarks: [{ name: "stories" }], methods: [] };
  const { run } = await withStore(store, "write", (opened) =>
    conduct(opened, { kind: "probe", key: "k", record, total: 0, batches: [] }, {}),
  );

  expect((await storedRuns({ store })).map(({ run, kind }) => [run, kind])).toEqual([
    [run.id, "probe"],
    [evaluation.run, "eval"],
  ]);
  expect((await readReport("last", { store })).run).toBe(evaluation.run);
  expect((await compare(["last"], { store })).cells[0].run).toBe(evaluation.run);
  await expect(compare([run.id], { store })).rejects.toThrow("is of the kind probe, not eval");
  expect((await estimate(options)).cells[0].calls).toBe(2);
});
