import { distinct, groupBy } from "../../base/lists.js";
import { type Benchmark, storyKeyOf } from "../../benchmarks/benchmark.js";
import { builtInOf } from "../../benchmarks/catalog.js";
import { sampleOf } from "../../benchmarks/sample.js";
import type { Item } from "../../problems/problem.js";
import type { Subject } from "./example.js";

export const TEST_SHARE = 0.3;

const STRATA = ["benchmark", "order", "belief"];

/** Twins share a key but not their text; one story in two files shares its text but perhaps not its key. */
export const subjectOf = ({ storyKey, problem, tags }: Item, benchmark: string): Subject => ({
  keys: [storyKey, storyKeyOf(problem.story)],
  tags: { ...tags, benchmark },
});

/** What an item's story is known by in any benchmark. A user's own key, such as "1", may mean another in another file. */
export const storyNamesOf = ({ storyKey, problem }: Item, benchmark: string): string[] => [
  storyKeyOf(problem.story),
  ...(builtInOf(benchmark) ? [storyKey] : []),
];

/** The benchmark without the stories that the others have too. */
export function withoutStoriesOf(others: readonly Benchmark[], benchmark: Benchmark): Benchmark {
  const met = new Set(others.flatMap(({ name, items }) => items.flatMap((item) => storyNamesOf(item, name))));
  const isNew = (item: Item) => !storyNamesOf(item, benchmark.name).some((name) => met.has(name));
  return { ...benchmark, items: benchmark.items.filter(isNew) };
}

/** Names each subject's story by the least of all the keys that are linked to it. */
function storyNamer(subjects: readonly Subject[]): (subject: Subject) => string {
  const parents = new Map<string, string>();
  const rootOf = (key: string): string => {
    let root = key;
    while (parents.has(root)) root = parents.get(root) as string;
    return root;
  };
  for (const { keys } of subjects) {
    const [least = "", ...others] = distinct(keys.map(rootOf)).sort();
    for (const other of others) parents.set(other, least);
  }
  return ({ keys }) => rootOf(keys[0] ?? "");
}

/** A seeded, stratified split by story, whatever the subjects' order. Of two or more stories, each side gets one. */
export function splitByStory<T extends Subject>(subjects: readonly T[], share: number, seed: number) {
  const storyOf = storyNamer(subjects);
  const stratumOf = ({ tags }: Subject) => JSON.stringify(STRATA.map((tag) => tags[tag]));
  const byStory = groupBy(subjects, storyOf);
  const stories = [...byStory.keys()].sort().map((id) => {
    const own = byStory.get(id) as T[];
    const { tags } = own.reduce((first, next) => (stratumOf(next) < stratumOf(first) ? next : first));
    return { id, tags };
  });
  const limit = share > 0 ? Math.min(stories.length - 1, Math.max(1, Math.round(share * stories.length))) : 0;
  const held = new Set(sampleOf(stories as Item[], { limit, seed, strata: STRATA }).map(({ id }) => id));
  return {
    train: subjects.filter((subject) => !held.has(storyOf(subject))),
    test: subjects.filter((subject) => held.has(storyOf(subject))),
    stories: { train: stories.length - held.size, test: held.size },
  };
}

/** Each benchmark's 70% and 30%. */
export function splitBenchmarks(benchmarks: readonly Benchmark[], seed: number): Record<"train" | "test", Benchmark[]> {
  const subjects = benchmarks.flatMap(({ name, items }) => items.map((item) => ({ ...subjectOf(item, name), item })));
  const sides = splitByStory(subjects, TEST_SHARE, seed);
  const side = (chosen: typeof subjects) => {
    const kept = new Set(chosen.map(({ item }) => item));
    return benchmarks
      .map((benchmark) => ({ ...benchmark, items: benchmark.items.filter((item) => kept.has(item)) }))
      .filter(({ items }) => items.length > 0);
  };
  return { train: side(sides.train), test: side(sides.test) };
}
