import { createHash, randomUUID } from "node:crypto";
import { MentalizeError, messageOf } from "../base/errors.js";
import { hashOf, sha256 } from "../base/hash.js";
import { sum } from "../base/lists.js";
import { VERSION } from "../base/version.js";
import type { Benchmark } from "../benchmarks/benchmark.js";
import { DEFAULT_CONCURRENCY } from "../models/open.js";
import type { Item } from "../problems/problem.js";
import { Budget } from "../runs/budget.js";
import { type Identified, identified } from "../runs/call-key.js";
import { runTasks, type Task } from "../runs/runner.js";
import { progressOf, startRun } from "../runs/runs.js";
import { DEFAULT_STORE, type Store, StoreError, withStore } from "../runs/store.js";
import { answering, type Outcome } from "./answering.js";
import { type EvalOptions, type Plan, planOf } from "./plan.js";
import { cellKey, type EvalRecord, type Label, methodsOn } from "./record.js";
import { type Report, reportOf } from "./report.js";

export interface Evaluation extends Report {
  /** What was paid for now. The cost counts the models that have prices. */
  paid: { calls: number; cost: number };
  /** Why it ended early, such as a bad key, a budget or the signal. The same options resume it. */
  stopped?: string;
}

function hashOfData({ items, score, hash }: Benchmark): string {
  // What a scorer that was passed as a function does cannot be hashed, so its results are always worked out anew.
  const digest = createHash("sha256").update(hash ?? (score ? randomUUID() : ""));
  for (const item of items) digest.update(JSON.stringify(item));
  return digest.digest("hex").slice(0, 32);
}

function recordOf(
  { benchmarks, methods, seed, repeats }: Plan,
  subjects: readonly Identified[],
  { limit, where }: EvalOptions,
): EvalRecord {
  return {
    version: VERSION,
    seed,
    repeats,
    limit,
    where,
    benchmarks: benchmarks.map((benchmark) => ({
      name: benchmark.name,
      items: benchmark.items.length,
      hash: hashOfData(benchmark),
    })),
    models: subjects.map(({ model: { id, sampling, prices }, identity }) => ({ id, identity, sampling, prices })),
    methods: methods.map(({ name, hash, model }) => ({ name, hash, ...(model && { model }) })),
  };
}

/** Prices change no result, and the data's hash already says which items were chosen. */
const keyOf = ({ limit: _, where: __, models, ...rest }: EvalRecord): string =>
  hashOf([rest, models.map(({ id, identity, sampling }) => [id, identity, sampling])]);

/** An item's methods come together, so that a local model can reuse its context. */
function* tasksOf(
  { benchmarks, methods, repeats }: Plan,
  model: string,
  first: number,
): Iterable<Task<Item, Outcome, Label>> {
  let number = first;
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const { name: benchmark, items, score } of benchmarks) {
      for (const item of items) {
        const { id, storyKey, problem, gold, tags } = item;
        const content = sha256(`${problem.story}\n${problem.question}`).slice(0, 12);
        for (const { name, method } of methodsOn(model, methods)) {
          const label = {
            benchmark,
            model,
            method: name,
            item: id,
            repeat,
            storyKey,
            content,
            gold,
            choices: problem.choices,
            tags,
          };
          yield { number: number++, job: answering(method, score), input: item, inputId: id, repeat, label };
        }
      }
    }
  }
}

/**
 * No more tasks than calls in flight: a task stores its reply before it makes another call, so a crash loses no more
 * than that many. Under a budget, few enough to finish some.
 */
function windowOf(
  { model }: Identified,
  { concurrency = DEFAULT_CONCURRENCY, maxCalls = Infinity }: EvalOptions,
): number {
  return model.serial ? 1 : Math.max(1, Math.min(concurrency, Math.floor(maxCalls / 4)));
}

async function runPlan(plan: Plan, options: EvalOptions, store: Store): Promise<Evaluation> {
  const subjects: Identified[] = [];
  for (const model of plan.models) subjects.push(await identified(model));
  const record = recordOf(plan, subjects, options);
  const tasksOfMethod = sum(record.benchmarks.map(({ items }) => items)) * plan.repeats;
  const tasksByModel = plan.models.map(({ id }) => tasksOfMethod * methodsOn(id, plan.methods).length);
  const total = sum(tasksByModel);
  const run = await startRun(store, {
    kind: "eval",
    key: keyOf(record),
    tasks: total,
    record,
    fresh: options.fresh ?? false,
  });

  const budget = new Budget(options);
  const paidCalls = new Map<string, number>();
  const resumed = store.guarded(() => progressOf(store, run).done);
  let done = resumed;
  let replayed = 0;
  const progress = () => options.onProgress?.({ run: run.id, done, total, resumed, replayed });
  const onResult = (label: Label, paid: number) => {
    paidCalls.set(cellKey(label), (paidCalls.get(cellKey(label)) ?? 0) + paid);
    done++;
    if (paid === 0) replayed++;
    progress();
  };

  progress();
  let ending: unknown;
  for (const [index, actor] of subjects.entries()) {
    const running = {
      store,
      run,
      models: { actor },
      seed: plan.seed,
      budget,
      window: windowOf(actor, options),
      signal: options.signal,
      onResult,
    };
    ending = await runTasks(tasksOf(plan, actor.model.id, sum(tasksByModel.slice(0, index))), running);
    await actor.model.close(); // a local model's memory is wanted for the next
    if (ending !== undefined) break;
  }
  const isBadInput = ending instanceof MentalizeError && ending.exitCode === 2;
  if (isBadInput || ending instanceof StoreError) throw ending;
  const report = store.guarded(() => reportOf(store, run, { paidCalls }));
  return {
    ...report,
    paid: { calls: budget.calls, cost: budget.cost },
    stopped: ending === undefined ? undefined : messageOf(ending),
  };
}

/**
 * Runs models × methods on benchmarks, or resumes the run that the same options began.
 * @example const { cells } = await evaluate({ benchmarks: ["tomi"], methods: ["zero-shot", "roletom"], limit: 20 })
 */
export async function evaluate(options: EvalOptions = {}): Promise<Evaluation> {
  const plan = await planOf(options);
  try {
    return await withStore(options.store ?? DEFAULT_STORE, "write", (store) => runPlan(plan, options, store));
  } finally {
    for (const model of plan.models) await model.close();
  }
}
