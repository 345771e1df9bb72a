import { basename } from "node:path";
import { MentalizeError } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import { isModulePath } from "../base/modules.js";
import { SYNTHESIZE } from "../characters/synthesis/record.js";
import { synthesizing } from "../characters/synthesis/rounds.js";
import type { Settings } from "../characters/synthesis/settings.js";
import { hashOfSynthesis } from "../characters/synthesis/synthesize.js";
import { ANSWER, attempting } from "../evaluation/answering.js";
import { JUDGE } from "../evaluation/judge/judge.js";
import { scoring, TASK } from "../evaluation/judge/scoring.js";
import { hashOfStyles, REPLIES, type ReplyStyle, replying } from "../evaluation/replies.js";
import { hashOfPrompts, loadMethod, type NamedMethod } from "../methods/catalog.js";
import type { Order } from "../runs/crew.js";
import type { JobTable } from "../runs/queue/equipment.js";

/** A path in an order is never opened: it only picks among the modules that the operator named, wherever those lie. */
function moduleFor({ name, hash }: Order, named: readonly NamedMethod[]): NamedMethod {
  const own = named.find((one) => one.hash === hash) ?? named.find((one) => basename(one.name) === basename(name));
  if (own) return own;
  throw new MentalizeError(`it was not started with --method ${name}`);
}

/** The jobs that a worker can do, by name. */
export async function jobTable(modules: readonly string[]): Promise<JobTable> {
  const named = await Promise.all(modules.map(loadMethod));
  // Hashed now, since an upgrade changes the files but not the code that this process has loaded.
  const [prompts, synthesis, styles] = [hashOfPrompts(), hashOfSynthesis(), hashOfStyles()];
  return {
    async [ANSWER](order) {
      const { method, hash } = isModulePath(order.name)
        ? moduleFor(order, named)
        : { ...(await loadMethod(order.name)), hash: prompts };
      return { job: attempting(method), hash };
    },
    [SYNTHESIZE]: async ({ settings }) => ({ job: synthesizing(settings as Settings), hash: synthesis }),
    [JUDGE]: async () => ({ job: scoring, hash: sha256(TASK) }),
    [REPLIES]: async ({ name }) => ({ job: replying(name as ReplyStyle), hash: styles }),
  };
}
