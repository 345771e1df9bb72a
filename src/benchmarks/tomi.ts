import type { Item } from "../problems/problem.js";
import { type BuiltIn, storyKeyOf } from "./benchmark.js";
import { TOMI } from "./pins.js";

interface Row {
  story: string;
  question: string;
  answer: string;
  containers: string[];
  question_type: string;
}

// 30 labels rest on this, and no story says it.
const RULES = "Whoever is in a room, or comes into it, sees where everything there is, even inside containers.";
const MISLABELLED_LINE = 540;

function itemOf({ story, question, answer, containers, question_type: type }: Row, line: number): Item {
  const order = type.startsWith("first") ? 1 : type.startsWith("second") ? 2 : 0;
  return {
    id: `tomi-${line}`,
    storyKey: storyKeyOf(story),
    problem: { story, rules: RULES, question, choices: containers },
    gold: answer,
    tags: {
      type,
      order,
      // `story_type` does not say whether the belief asked about is false.
      ...(order > 0 && { belief: type.endsWith("_no_tom") ? "true" : "false" }),
      ...(line === MISLABELLED_LINE && { doubt: "wrong label" }),
    },
  };
}

export const tomi: BuiltIn = {
  about: "Short stories of moved objects; orders 0 to 2",
  size: 1000,
  variants: {},
  source: TOMI,
  strata: ["order", "belief", "type"],
  async load({ read }) {
    const lines = (await read("data/fixedtomi/test_balanced.jsonl")).trim().split("\n");
    return lines.map((line, index) => itemOf(JSON.parse(line), index + 1));
  },
};
