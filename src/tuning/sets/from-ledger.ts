import { isWellFormed, NOTHING, WORLDS, worldIn } from "../../methods/ledger/notation.js";
import { storyFrom } from "../../methods/ledger/reading.js";
import { questionTurn, rulesTurn } from "../../methods/ledger/steps.js";
import { assistant, type Message, type Reply, type Request } from "../../models/model.js";
import { resolveChoice } from "../../models/resolve.js";
import type { Answer, Problem } from "../../problems/problem.js";
import { sentencesOf } from "../../problems/sentences.js";
import { readingTurns } from "../reader/rows.js";

/** A teacher's readings of the rules, the sentences and the question, as the bare steps that a tuned model gets. */
export function ledgerConversations(
  { story, rules, question }: Problem,
  { readings = [], fellBack }: Answer,
  calls: readonly { request: Request; reply: Reply }[],
): Message[][] {
  const { sentences } = sentencesOf(story);
  // An answer that fell back does not vouch for the readings.
  if (fellBack || readings.length !== sentences.length || !readings.every(isWellFormed)) return [];
  const replyTo = ({ content }: Message) =>
    calls.find(({ request }) => request.messages.at(-1)?.content === content)?.reply.text.trim();
  const lines = sentences.map((sentence, index) => ({ sentence, reading: readings[index] ?? NOTHING }));
  const world = rules && resolveChoice(replyTo(rulesTurn(rules)) ?? "", WORLDS);
  const asked = questionTurn(question, storyFrom(lines, worldIn(world || NOTHING)).cast.facts.all);
  const reading = replyTo(asked);
  return [
    ...(rules && world ? [[rulesTurn(rules), assistant(world)]] : []),
    ...readingTurns(lines),
    ...(reading ? [[asked, assistant(reading)]] : []),
  ];
}
