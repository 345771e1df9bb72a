import { type Benchmark, storyKeyOf } from "../benchmarks/benchmark.js";
import type { OpenModel } from "../models/model.js";

/** The items of a benchmark whose stories a model was tuned on. */
export interface Overlap {
  benchmark: string;
  model: string;
  items: number;
  of: number;
}

export const overlapsOf = (benchmarks: readonly Benchmark[], models: readonly OpenModel[]): Overlap[] =>
  models.flatMap(({ id: model, trainingStories }) => {
    if (!trainingStories) return [];
    const known = new Set(trainingStories);
    return benchmarks.flatMap(({ name: benchmark, items }) => {
      const met = items.filter(({ storyKey, problem }) => known.has(storyKey) || known.has(storyKeyOf(problem.story)));
      return met.length > 0 ? { benchmark, model, items: met.length, of: items.length } : [];
    });
  });

export const overlapWarning = ({ items, of }: Overlap): string =>
  `the model was trained on the stories of ${items} of these ${of} items, so its score may be too high`;
