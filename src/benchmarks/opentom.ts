import { distinct, groupBy, range } from "../base/lists.js";
import { type Random, seeded, shuffled } from "../base/random.js";
import { plain } from "../base/text.js";
import type { Item } from "../problems/problem.js";
import { macroF1 } from "../stats/f1.js";
import { type BuiltIn, type Loading, type Marked, meanOrNull, shuffledChoices } from "./benchmark.js";
import { OPENTOM } from "./pins.js";

/** The other fields give answers away, and stay out of the problem. */
interface Story {
  narrative: string;
  long_narrative?: string;
  plot_info: { original_place: string; move_to_place: string };
}

interface Question {
  question: string;
  answer: string;
}

const KINDS = {
  location_cg_fo: "coarse-location-1",
  location_cg_so: "coarse-location-2",
  location_fg_fo_new: "fine-location-1",
  location_fg_so_new: "fine-location-2",
  multihop_fo: "multihop-1",
  multihop_so: "multihop-2",
  attitude: "attitude",
};
const DEGREES = ["less", "equally", "more"];
const OFFICIAL = { samples: 5, stories: 50, fullnessKept: 2 };

function choicesFor(kind: string, question: string, { plot_info: places }: Story): string[] {
  if (kind.startsWith("coarse")) return ["Yes", "No"];
  if (kind.startsWith("fine")) return [places.original_place.trim(), places.move_to_place.trim()];
  if (kind === "attitude") return ["positive", "neutral", "negative"];
  return DEGREES.map((degree) => `${degree} ${question.includes("fullness") ? "full" : "accessible"}`);
}

function itemOf(
  id: string,
  kind: string,
  { question, answer }: Question,
  story: Story,
  seed: number,
): Omit<Item, "storyKey"> {
  const choices = choicesFor(kind, question, story);
  const fine = kind.startsWith("fine");
  // Once, the answer spells the new place a little differently.
  const exact = choices.find((choice) => plain(choice) === plain(answer));
  const gold = exact ?? choices[1] ?? "";
  const order = question.includes("narrator's") ? 0 : kind.endsWith("2") ? 2 : 1;
  return {
    id,
    problem: {
      story: (story.long_narrative ?? story.narrative).trim(),
      question: question.trim(),
      choices: shuffledChoices(choices, id, seed),
    },
    gold,
    tags: {
      kind,
      order,
      ...(fine && { place: gold === choices[0] ? "first" : "new" }),
      ...(!exact && { doubt: "place spelled otherwise" }),
    },
  };
}

async function load({ read, variant, seed }: Loading): Promise<Item[]> {
  const json = async <T>(name: string): Promise<Record<string, T>> =>
    JSON.parse(await read(`data/opentom_data/${name}.json`));
  const stories = await json<Story>(variant === "long" ? "meta_data_long" : "meta_data");
  const files = await Promise.all(
    Object.entries(KINDS).map(async ([file, kind]) => ({ kind, questions: await json<Question[]>(file) })),
  );
  return Object.entries(stories).flatMap(([storyId, story]) =>
    files.flatMap(({ kind, questions }) =>
      (questions[storyId] ?? []).map((question, index) => ({
        ...itemOf(`opentom-${storyId}-${kind}-${index + 1}`, kind, question, story, seed),
        storyKey: `opentom-${storyId}`,
      })),
    ),
  );
}

// Upstream pools the two kinds of multi-hop question into three classes, in this way.
const POOLED: Record<string, string> = {
  "more accessible": "less full",
  "less accessible": "more full",
  "equally accessible": "equally full",
};

/** F1's classes. For a fine location they are the first and the new place. */
function classesOf({ tags, gold, answer }: Marked): { gold: string; answer: string | null } {
  if (tags.place === undefined) return { gold: POOLED[gold] ?? gold, answer: answer && (POOLED[answer] ?? answer) };
  const other = tags.place === "first" ? "new" : "first";
  return { gold: String(tags.place), answer: answer === null ? null : answer === gold ? String(tags.place) : other };
}

/** One draw of the official protocol: 50 stories, two of each story's four fullness questions, no unparsed replies. */
function officialF1(results: readonly Marked[], stories: readonly string[], random: Random): number | null {
  const byStory = groupBy(results, ({ storyKey }) => storyKey);
  const kept = stories.flatMap((story) => {
    const asked = byStory.get(story) ?? [];
    const fullness = distinct(asked.filter(({ gold }) => gold.endsWith(" full")).map(({ item }) => item));
    const dropped = shuffled(fullness, random).slice(OFFICIAL.fullnessKept);
    return asked.filter(({ item, answer }) => answer !== null && !dropped.includes(item));
  });
  return macroF1(kept.map(classesOf));
}

export const opentom: BuiltIn = {
  about: "Long narratives with motives; places, consequences and attitudes",
  size: 13708,
  variants: { long: "longer narratives of 100 of the stories (2,300)" },
  source: OPENTOM,
  caveat: "OpenToM's fine locations are asked here as a choice of two places; officially they are free text.",
  strata: ["kind"],
  load,
  measures(results, seed) {
    const stories = distinct(results.map(({ storyKey }) => storyKey)).sort();
    const draws = range(OFFICIAL.samples).map((draw) =>
      shuffled(stories, seeded(seed, "opentom", draw)).slice(0, OFFICIAL.stories),
    );
    const measures = Object.values(KINDS).flatMap((kind) => {
      const ofKind = results.filter(({ tags }) => tags.kind === kind);
      const official = draws.flatMap((draw, index) => officialF1(ofKind, draw, seeded(seed, kind, index)) ?? []);
      return [
        [`macroF1 ${kind}`, macroF1(ofKind.map(classesOf))],
        [`official ${kind}`, meanOrNull(official)],
      ];
    });
    return Object.fromEntries(measures);
  },
};
