import { MentalizeError, messageOf } from "../base/errors.js";
import { DEFAULT_CONCURRENCY } from "../models/open.js";
import { Budget, type Limits } from "./budget.js";
import type { Identified } from "./call-key.js";
import type { RunRecord } from "./record.js";
import { runTasks, type Task } from "./runner.js";
import { progressOf, type Run, startRun } from "./runs.js";
import { type Store, StoreError } from "./store.js";

/** Of those done, `resumed` were done before, and `replayed` needed no new call. */
export interface Progress {
  run: string;
  done: number;
  total: number;
  resumed: number;
  replayed: number;
}

/** What every kind of run takes. */
export interface RunOptions extends Limits {
  /** Makes a new run that replays no earlier call. */
  fresh?: boolean;
  /** The store's folder. */
  store?: string;
  concurrency?: number;
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** After each call, made or replayed. */
  onCall?(): void;
}

export interface Conducted {
  /** What was paid for now. The cost counts the models that have prices. */
  paid: { calls: number; cost: number };
  /** Why it ended early, such as a bad key, a budget or the signal. The same options resume it. */
  stopped?: string;
}

export interface RunPlan<Record, In, Out, Label, Role extends string> {
  kind: string;
  /** A run with the same kind and key is resumed. */
  key: string;
  record: Record;
  total: number;
  /** They run one after another, each with its own models. */
  batches: readonly { models: { [role in Role]: Identified }; tasks: Iterable<Task<In, Out, Label, Role>> }[];
  onResult?(label: Label, paidCalls: number): void;
}

/**
 * No more tasks than calls in flight: a task stores its reply before it makes another call, so a crash loses no more
 * than that many. Under a budget, few enough to finish some.
 */
function windowOf(
  subjects: readonly Identified[],
  { concurrency = DEFAULT_CONCURRENCY, maxCalls = Infinity }: RunOptions,
): number {
  return subjects.some(({ model }) => model.serial) ? 1 : Math.max(1, Math.min(concurrency, Math.floor(maxCalls / 4)));
}

/** Starts or resumes a run of any kind, and does its tasks under the budget. */
export async function conduct<Record extends RunRecord, In, Out, Label, Role extends string>(
  store: Store,
  { kind, key, record, total, batches, onResult: onOwnResult }: RunPlan<Record, In, Out, Label, Role>,
  options: RunOptions,
): Promise<Conducted & { run: Run<Record> }> {
  const run = await startRun(store, { kind, key, tasks: total, record, fresh: options.fresh ?? false });
  const budget = new Budget(options);
  const resumed = store.guarded(() => progressOf(store, run).done);
  let done = resumed;
  let replayed = 0;
  const progress = () => options.onProgress?.({ run: run.id, done, total, resumed, replayed });
  const onResult = (label: Label, paid: number) => {
    onOwnResult?.(label, paid);
    done++;
    if (paid === 0) replayed++;
    progress();
  };

  progress();
  let ending: unknown;
  for (const { models, tasks } of batches) {
    const subjects = Object.values<Identified>(models);
    const window = windowOf(subjects, options);
    ending = await runTasks(tasks, {
      store,
      run,
      models,
      seed: record.seed,
      budget,
      window,
      signal: options.signal,
      onResult,
      onCall: options.onCall,
    });
    for (const { model } of subjects) await model.close(); // a local model's memory is wanted for the next
    if (ending !== undefined) break;
  }
  const isBadInput = ending instanceof MentalizeError && ending.exitCode === 2;
  if (isBadInput || ending instanceof StoreError) throw ending;
  return {
    run,
    paid: { calls: budget.calls, cost: budget.cost },
    stopped: ending === undefined ? undefined : messageOf(ending),
  };
}
