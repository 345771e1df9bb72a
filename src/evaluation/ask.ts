import { InputError } from "../base/errors.js";
import { loadMethod } from "../methods/catalog.js";
import type { Method } from "../methods/method.js";
import type { OpenModel } from "../models/model.js";
import { type ModelOptions, type OwnModel, openModel } from "../models/open.js";
import type { Answer, Problem } from "../problems/problem.js";
import { Budget } from "../runs/budget.js";
import { identified } from "../runs/call-key.js";
import { CallLog } from "../runs/call-log.js";
import { logged } from "../runs/logged.js";
import { withStore } from "../runs/store.js";
import { answerOf } from "./answering.js";
import { defaultModelOf } from "./plan.js";

export interface AskOptions extends ModelOptions {
  model?: string | OwnModel | OpenModel;
  method?: string | Method;
  seed?: number;
  /** A store whose call log to use. By default nothing is stored. */
  store?: string;
}

/**
 * Answers one question on a story, with a belief trace: by default with `ledger` on the reader, and with RoleToM on a
 * model that is not tuned for a method.
 * It throws `Unparsed` where the model's reply cannot be used.
 */
export async function ask(problem: Problem, options: AskOptions = {}): Promise<Answer> {
  const { seed = 0, store, signal } = options;
  for (const part of ["story", "question"] as const) {
    if (!problem[part]?.trim()) throw new InputError({ problem: `the ${part} is empty` });
  }
  if (problem.choices && new Set(problem.choices).size < 2) {
    throw new InputError({ problem: "there must be two or more different choices, or none" });
  }
  const named = options.method === undefined ? undefined : await loadMethod(options.method);
  const model = await openModel(options.model ?? defaultModelOf(named?.name ?? "ledger"), options);
  try {
    const { method } = named ?? (await loadMethod(model.tunedFor ?? "roletom"));
    const subject = await identified(model);
    if (store === undefined) {
      return await answerOf(method, problem, {
        id: model.id,
        tunedFor: model.tunedFor,
        generate: (request, live) => model.generate({ seed, ...request }, { signal, ...live }),
      });
    }
    return await withStore(store, "write", (opened) =>
      answerOf(
        method,
        problem,
        logged(subject, { log: new CallLog(opened), budget: new Budget(), seed, inputId: "", repeat: 0, signal }),
      ),
    );
  } finally {
    await model.close();
  }
}
