import { setMaxListeners } from "node:events";
import { MentalizeError, messageOf } from "../base/errors.js";
import { CallFailed } from "../models/faults.js";
import type { Model } from "../models/model.js";
import { type Budget, BudgetSpent } from "./budget.js";
import type { Identified } from "./call-key.js";
import { CallLog, type LoggedCall } from "./call-log.js";
import { logged } from "./logged.js";
import { isDone, type Run, saveResult } from "./runs.js";
import type { Store } from "./store.js";
import { addCall, noUsage } from "./usage.js";

/** A piece of model work. `In` and `Out` are JSON, and it is deterministic given its replies. */
export type Job<In, Out, Role extends string = "actor"> = (input: In, models: Record<Role, Model>) => Promise<Out>;

export interface Task<In, Out, Label, Role extends string = "actor"> {
  /** Its place in the run. */
  number: number;
  job: Job<In, Out, Role>;
  input: In;
  inputId: string;
  repeat: number;
  /** What its result is filed under. */
  label: Label;
}

export interface Running<Label, Role extends string> {
  store: Store;
  run: Run;
  models: Record<Role, Identified>;
  seed: number;
  budget: Budget;
  /** How many tasks are under way at once. */
  window: number;
  signal?: AbortSignal;
  onResult?(label: Label, paidCalls: number): void;
  onCall?(): void;
}

/** A failed call fails its task. Any other error of ours in a call, such as a bad key or a full disk, ends the run. */
const endsRun = (error: unknown): boolean => error instanceof MentalizeError && !(error instanceof CallFailed);

/**
 * Runs the tasks that have no output yet, and stores each result. Gives the error that ended the run early, if any:
 * a spent budget lets the calls in flight finish, and anything else breaks them off.
 */
export async function runTasks<In, Out, Label, Role extends string>(
  tasks: Iterable<Task<In, Out, Label, Role>>,
  { store, run, models, seed, budget, window, signal: interruption, onResult, onCall }: Running<Label, Role>,
): Promise<unknown> {
  const log = new CallLog(store, run.scope);
  const controller = new AbortController();
  const { signal } = controller;
  setMaxListeners(0, signal);
  let ending: unknown;
  const end = (reason: unknown) => {
    if (ending === undefined || (ending instanceof BudgetSpent && !signal.aborted)) ending = reason;
    if (!(reason instanceof BudgetSpent)) controller.abort(reason);
  };

  async function perform({ number, job, input, inputId, repeat, label }: Task<In, Out, Label, Role>): Promise<void> {
    const usage = noUsage();
    const failures: unknown[] = [];
    let paidCalls = 0;
    const logging = {
      log,
      budget,
      signal,
      seed,
      inputId,
      repeat,
      onCall(call: LoggedCall, paid: boolean) {
        addCall(usage, call);
        paidCalls += Number(paid);
        onCall?.();
      },
      onFailure(error: unknown) {
        failures.push(error);
        if (endsRun(error)) end(error);
      },
    };
    const roles = Object.entries<Identified>(models).map(([role, model]) => [role, logged(model, logging)]);
    const output = await job(input, Object.fromEntries(roles)).catch((error) => void failures.push(error));
    if (failures.length > 0 && ending !== undefined) return;
    // A job that caught a failed call and went on must not be scored as if the model had answered.
    const outcome = failures.length > 0 ? { failure: messageOf(failures[0]) } : { output };
    await saveResult(store, run, { task: number, label, input, usage, ...outcome });
    onResult?.(label, paidCalls);
  }

  const queue = tasks[Symbol.iterator]();
  async function work(): Promise<void> {
    while (ending === undefined) {
      const { done, value: task } = queue.next();
      if (done) return;
      if (!isDone(store, run, task.number)) await perform(task);
    }
  }

  const interrupt = () => end(interruption?.reason);
  if (interruption?.aborted) interrupt();
  interruption?.addEventListener("abort", interrupt);
  await Promise.all(Array.from({ length: window }, () => work().catch(end)));
  interruption?.removeEventListener("abort", interrupt);
  return ending;
}
