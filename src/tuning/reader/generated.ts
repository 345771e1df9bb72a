import { range } from "../../base/lists.js";
import { below, pick, type Random, seeded, shuffled } from "../../base/random.js";
import type { StoryEvent } from "../../beliefs/events.js";
import { DEVICES, plotOf } from "../../benchmarks/stories/plot.js";
import { NOTHING, questionText, worldText } from "../../methods/ledger/notation.js";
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

const CONVENTIONS = {
  seesInside: [
    "Anyone who walks in learns what every container holds.",
    "A person in a room knows the place of each thing in it, boxes and drawers included.",
    "Containers are see-through.",
    "On arriving, people see everything, even what is inside a closed box.",
    "Nothing in a room is hidden from those who enter, not even in containers.",
    "Whoever enters sees the contents of all containers.",
  ],
  trustsLater: [
    "A listener believes a speaker only if the speaker went out after them.",
    "People trust whoever stayed in the room longer than they did.",
    "Those who left earlier take the word of those who left later.",
    "You trust anyone who exited later than you.",
    "Trust goes by the order of leaving: the later leaver is believed.",
  ],
  neither: [
    "People notice what goes on around them.",
    "Nobody can see into a closed container.",
    "A newcomer sees only what lies in the open, and nothing inside boxes.",
    "Someone who walks in cannot tell what the drawers hold.",
    "Everyone in a room witnesses every act there, up to the moment they go.",
    "Speakers can be untruthful.",
    "A listener who accepts a claim supposes that the speaker meant it.",
    "Beliefs last until something changes them.",
    "Announcements reach all, and whispers just one.",
    "Saying a thing does not make the speaker believe it.",
    "One knows another's thoughts only through shared company or speech.",
    "A speaker counts on being trusted.",
    "Those who are absent learn nothing, even later.",
  ],
};

function rulesOf(random: Random): Line {
  const world = { seesInside: random() < 0.35, trustsLater: random() < 0.35 };
  const fitting = CONVENTIONS.neither.filter((rule) => !world.seesInside || !/cannot|closed|nothing inside/.test(rule));
  const stated = [
    ...(world.seesInside ? [pick(CONVENTIONS.seesInside, random)] : []),
    ...(world.trustsLater ? [pick(CONVENTIONS.trustsLater, random)] : []),
  ];
  const others = shuffled(fitting, random).slice(0, Math.max(1 - stated.length, below(6, random)));
  return { sentence: shuffled([...stated, ...others], random).join(" "), reading: worldText(world) };
}

export const generatedRules = (count: number): Line[] => range(count).map((index) => rulesOf(seeded("rules", index)));
