import { range } from "../../base/lists.js";
import { pick, seeded } from "../../base/random.js";
import { answerFrom } from "../../methods/ledger/ledger.js";
import { NOTHING, type Question, questionIn, worldIn } from "../../methods/ledger/notation.js";
import { askedOf, type ReadStory, storyFrom } from "../../methods/ledger/reading.js";
import { type Line, questionTurn, rulesTurn, turnsOf, WINDOW } from "../../methods/ledger/steps.js";
import { assistant, type Message, type Model } from "../../models/model.js";
import type { Problem } from "../../problems/problem.js";
import type { Asked, Scene } from "./scenes.js";

export type Row = { messages: Message[] } | { prompt: Message[]; chosen: Message[]; rejected: Message[] };

const SHORT_SCENE = 7;
const LOST_FACTS = 0.4;

export const trueStoryOf = ({ lines, rules }: Scene): ReadStory => storyFrom(lines, worldIn(rules?.reading ?? NOTHING));

export const trueQuestionOf = ({ reading }: Asked, story: ReadStory): Question =>
  askedOf(questionIn(reading) as Question, story);

export const problemOf = ({ lines, rules }: Scene, { question, right, wrong }: Asked): Problem => ({
  story: lines.map(({ sentence }) => sentence).join("\n"),
  rules: rules?.sentence,
  question,
  choices: [right, ...wrong],
});

/** A later ending is taught as a new window is read, so that the shared start is not paid for twice. */
export const readingTurns = (lines: readonly Line[], repeated = 0): Message[][] =>
  range(Math.ceil((lines.length - repeated) / WINDOW.tuned)).map((window) => {
    const start = repeated + window * WINDOW.tuned;
    return turnsOf(lines.slice(0, start + WINDOW.tuned), start);
  });

export const readingRows = ({ lines, repeated }: Scene): Row[] =>
  readingTurns(lines, repeated).map((messages) => ({ messages }));

export const rulesRow = (rules: string, reading: string): Row => ({ messages: [rulesTurn(rules), assistant(reading)] });

export const questionRow = (scene: Scene, { question, reading }: Asked): Row => ({
  messages: [questionTurn(question, trueStoryOf(scene).cast.facts.all), assistant(reading)],
});

/** Runs the ledger on the true readings, and keeps the choices that it would put to the model, each with the right reply. */
export async function choiceRows(scene: Scene, asked: Asked, lose = false): Promise<Row[]> {
  const rows: Row[] = [];
  const oracle: Model = {
    id: "oracle",
    tunedFor: "ledger",
    async generate({ messages, output }) {
      const replies = output?.kind === "likeliest" ? output.replies : [];
      const isDoubt = !replies.includes(asked.right);
      const right = (isDoubt ? replies[scene.noticed ? 1 : 0] : asked.right) ?? "";
      const others = replies.filter((reply) => reply !== right);
      const wrong = pick(others, seeded(scene.id, asked.question));
      if (!isDoubt || scene.noticed !== undefined) {
        rows.push({ prompt: [...messages], chosen: [assistant(right)], rejected: [assistant(wrong)] });
      }
      return { text: right, stop: "end", tokens: { input: 0, output: 0 } };
    },
  };
  const story = trueStoryOf(scene);
  const question = trueQuestionOf(asked, story);
  // As if the fact had been misread, so that the model also learns to choose from the sentences alone.
  const isLost = question.asks !== "first" && scene.lines.length <= SHORT_SCENE && seeded(scene.id)() < LOST_FACTS;
  await answerFrom(
    story,
    isLost && lose ? { ...question, fact: undefined } : question,
    problemOf(scene, asked),
    oracle,
  );
  return rows;
}
