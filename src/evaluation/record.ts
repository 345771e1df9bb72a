import type { Where } from "../benchmarks/sample.js";
import type { Prices, Settings } from "../models/model.js";
import type { Tags } from "../problems/problem.js";

/** What reproduces an evaluation. */
export interface EvalRecord {
  version: string;
  seed: number;
  repeats: number;
  limit?: number;
  where?: Where;
  benchmarks: { name: string; items: number; hash: string }[];
  models: { id: string; identity: Readonly<Record<string, unknown>>; sampling: Settings; prices?: Prices }[];
  /** A method that names a model runs on that one alone. */
  methods: { name: string; hash: string; model?: string }[];
}

export interface CellName {
  benchmark: string;
  model: string;
  method: string;
}

/** What a result is filed under, with all that a report needs of its item. */
export interface Label extends CellName {
  item: string;
  repeat: number;
  storyKey: string;
  /** A hash of the story and the question: ids alone may be reused by another file. */
  content: string;
  gold: string;
  choices?: readonly string[];
  tags: Tags;
}

export const cellKey = ({ benchmark, model, method }: CellName): string => `${benchmark}\n${model}\n${method}`;

export const methodsOn = <T extends { model?: string }>(model: string, methods: readonly T[]): T[] =>
  methods.filter((method) => (method.model ?? model) === model);

export const cellsIn = ({ benchmarks, models, methods }: EvalRecord): CellName[] =>
  benchmarks.flatMap(({ name: benchmark }) =>
    models.flatMap(({ id: model }) =>
      methodsOn(model, methods).map(({ name: method }) => ({ benchmark, model, method })),
    ),
  );
