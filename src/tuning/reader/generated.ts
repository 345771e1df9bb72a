import { pick, seeded } from "../../base/random.js";
import type { StoryEvent } from "../../beliefs/events.js";
import { DEVICES, plotOf } from "../../benchmarks/stories/plot.js";
import { NOTHING, questionText } from "../../methods/ledger/notation.js";
import type { Line } from "../../methods/ledger/steps.js";
import { compoundOf } from "./compounds.js";
import { errandOf } from "./errands.js";
import type { Asked, Scene } from "./scenes.js";
import { TRAINING } from "./wording.js";

export function readingOf(event: StoryEvent | undefined): string {
  if (!event) return NOTHING;
  if (event.kind === "enter") return `${event.people.join(", ")} enters ${event.room}`;
  if (event.kind === "exit") return `${event.people.join(", ")} leaves`;
  const { fact, value } = event;
  if (event.kind === "claim") {
    const [hearer] = event.hearers;
    return `${event.speaker} tells ${hearer}: ${fact} = ${value}; ${hearer} ${event.trustedBy.length > 0 ? "trusts" : "doubts"}`;
  }
  return [
    `${event.actor}: ${fact} = ${value}${event.inView ? " (open)" : ""}`,
    ...(event.hidden ?? []).map((person) => `${person} spies ${fact}`),
    ...(event.assumed ?? []).map((person) => `${person} overlooks ${fact}`),
  ].join("; ");
}

const sceneOf = (kind: string, index: number, lines: Line[], questions: Asked[]): Scene => ({
  id: `${kind}:${index + 1}`,
  kind,
  lines,
  repeated: 0,
  questions,
});

/** The engine answers these, so they need no choices. */
const unanswered = ({ sentence, reading }: Line): Asked => ({ question: sentence, reading, right: "", wrong: [] });

/** A story of the generator in its wording for training, read from its true events. */
export function plottedScene(index: number): Scene {
  const random = seeded("plotted", index);
  const brief = { order: pick([1, 1, 2, 2, 3], random), device: pick(DEVICES, random), short: random() < 0.6 };
  const { script, topic, holder } = plotOf(brief, pick(["false", "true"], random), random, TRAINING);
  const { sentences, events } = script;
  const lines = sentences.map((sentence, at) => ({
    sentence,
    reading: readingOf(events.find((event) => event.sentence === at + 1)),
  }));
  const thinks = holder.map((person, depth) => (depth === 0 ? `does ${person} reckon` : `${person} reckons`)).join(" ");
  const { fact } = topic;
  const early = random() < 0.5;
  const questions = [
    { sentence: topic.askBelief(thinks), reading: questionText({ holder: [...holder], fact, asks: "now" }) },
    {
      sentence: early ? topic.askFirst : topic.askNow,
      reading: questionText({ holder: [], fact, asks: early ? "first" : "now" }),
    },
  ];
  return sceneOf("plotted", index, lines, questions.map(unanswered));
}

export function errandScene(index: number): Scene {
  const { lines, questions } = errandOf(seeded("errand", index));
  return sceneOf("errand", index, lines, questions.map(unanswered));
}

export const compoundScene = (index: number): Scene =>
  sceneOf("compound", index, compoundOf(seeded("compound", index)), []);
