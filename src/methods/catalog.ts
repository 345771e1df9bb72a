import { randomUUID } from "node:crypto";
import { InputError } from "../base/errors.js";
import { hashOfCode } from "../base/hash.js";
import { importModule, isModulePath } from "../base/modules.js";
import { lookUp } from "../base/names.js";
import { cot } from "./cot.js";
import { ledger } from "./ledger/ledger.js";
import type { Method } from "./method.js";
import { perceptom } from "./perceptom.js";
import { plainMethod } from "./plain.js";
import { rChar } from "./r-char.js";
import { roletom, roletomNoReasoner, roletomNoSimulator } from "./roletom.js";
import { selfCorrection } from "./self-correction.js";
import { simtom } from "./simtom.js";
import { LEAST_TOKENS, withTokenBudget } from "./token-budget.js";
import { treeOfThought } from "./tree-of-thought.js";
import { zeroShot } from "./zero-shot.js";

export const methods = {
  "zero-shot": zeroShot,
  cot,
  simtom,
  perceptom,
  roletom,
  "roletom-no-simulator": roletomNoSimulator,
  "roletom-no-reasoner": roletomNoReasoner,
  ledger,
  "tree-of-thought": treeOfThought,
  "self-correction": selfCorrection,
  "r-char": rChar,
  plain: plainMethod,
} as const satisfies Record<string, Method>;

export interface NamedMethod {
  name: string;
  method: Method;
  /** Of its prompts and code. A run resumes only with the same. */
  hash: string;
}

/** The built-in methods share their prompts' parts, so they share one hash. */
export const hashOfPrompts = (): string => hashOfCode(new URL(".", import.meta.url));

/** A method from its name, the path of a module whose default export it is, or the function itself. */
export async function loadMethod(source: string | Method): Promise<NamedMethod> {
  if (typeof source === "function") {
    const builtIn = Object.entries(methods).find(([, method]) => method === source);
    // What a closure holds cannot be hashed, so its results are always worked out anew. Its calls still replay.
    return builtIn ? loadMethod(builtIn[0]) : { name: source.name || "custom", method: source, hash: randomUUID() };
  }
  const [, budgeted, tokens] = /^(cot|roletom):(\d+)$/.exec(source) ?? [];
  if (budgeted) {
    if (Number(tokens) < LEAST_TOKENS)
      throw new InputError({ problem: `${source}: give ${LEAST_TOKENS} tokens or more` });
    const method = withTokenBudget(budgeted === "cot" ? cot : roletom, Number(tokens));
    return { name: source, method, hash: hashOfPrompts() };
  }
  if (!isModulePath(source)) {
    const method = lookUp<Method>("method", source, methods, "For your own, give its path: ./mine.js.");
    return { name: source, method, hash: hashOfPrompts() };
  }
  const { exports, hash } = await importModule(source);
  if (typeof exports.default !== "function") {
    const fix = "Write: export default async (problem, model) => ({ answer })";
    throw new InputError({ file: source, problem: "its default export is not a function", fix });
  }
  return { name: source, method: exports.default as Method, hash };
}
