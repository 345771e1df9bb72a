import { InputError } from "../../base/errors.js";
import { hashOf } from "../../base/hash.js";
import { plain } from "../../base/text.js";
import { builtInOf } from "../../benchmarks/catalog.js";
import type { Outcome } from "../../evaluation/answering.js";
import type { EvalRecord, Label } from "../../evaluation/record.js";
import { plainReply, plainTurn } from "../../methods/plain.js";
import type { Message } from "../../models/model.js";
import type { Answer, Item } from "../../problems/problem.js";
import { callOf } from "../../runs/call-log.js";
import { type Result, type Run, resultsOf } from "../../runs/runs.js";
import type { Store } from "../../runs/store.js";
import type { Origin, Source } from "./example.js";
import { ledgerConversations } from "./from-ledger.js";
import { storyNamesOf, subjectOf } from "./split.js";

/** An item's id starts with its benchmark's name, so a copy in a file is known too. */
export function refuseEvaluationOnly(benchmark: string, items: readonly Item[] = []): void {
  const names = [benchmark, ...items.map(({ id }) => id.split("-")[0] ?? "")];
  const forbidden = names.find((name) => builtInOf(name)?.source?.evaluationOnly);
  if (forbidden === undefined) return;
  throw new InputError({
    problem: `${forbidden} is for evaluation only, and may not be trained on`,
    fix: "Leave it out, and use a benchmark such as stories, tomi, bigtom or hitom.",
  });
}

/** RoleToM's last turn can put right a reasoner that was wrong, whose reason would then argue for another answer. */
export const reasonFits = ({ answer, reason, earlier }: { answer: string } & Pick<Answer, "reason" | "earlier">) =>
  Boolean(reason?.trim()) && (earlier === undefined || plain(earlier) === plain(answer));

function conversationsOf(store: Store, source: Source, item: Item, result: Result<Label, Outcome>): Message[][] {
  const { output, usage } = result;
  const { problem } = item;
  if (output?.status !== "correct" || problem.answerForm) return [];
  if (source === "zero-shot") return [[plainTurn(problem), plainReply(output.answer)]];
  if (source !== "ledger")
    return reasonFits(output) ? [[plainTurn(problem), plainReply(output.answer, output.reason)]] : [];
  const calls = usage.calls.map((id) => callOf(store, id));
  return ledgerConversations(problem, output, calls);
}

/** Every result of the methods that can be trained on, so that the split does not depend on what was right. */
export function originsOfEvaluation(store: Store, run: Run<EvalRecord>): Origin[] {
  for (const { name } of run.record.benchmarks) refuseEvaluationOnly(name);
  const sources: readonly Source[] = ["roletom", "zero-shot", "cot", "ledger"];
  return [...resultsOf<Label, Outcome>(store, run)].flatMap((result) => {
    const { benchmark, method } = result.label;
    const item: Item = JSON.parse(store.text(result.input));
    refuseEvaluationOnly(benchmark, [item]);
    const source = sources.find((name) => name === method);
    if (!source) return [];
    const { story, rules, persona, question, choices } = item.problem;
    return {
      ...subjectOf(item, benchmark),
      source,
      item,
      question: hashOf([story, rules, persona, question, choices?.toSorted()]),
      stories: storyNamesOf(item, benchmark),
      conversations: conversationsOf(store, source, item, result),
    };
  });
}
