import { hashOf } from "../base/hash.js";
import { distinct, groupBy } from "../base/lists.js";
import { unknownName } from "../base/names.js";
import { type Measures, meanOrNull } from "../benchmarks/benchmark.js";
import { builtInOf } from "../benchmarks/catalog.js";
import { findRun, type Run } from "../runs/runs.js";
import { DEFAULT_STORE, type Store, withStore } from "../runs/store.js";
import { differenceInterval, type Interval } from "../stats/intervals.js";
import { holm, signFlipTest } from "../stats/tests.js";
import { type CellName, cellKey, EVAL, type EvalRecord } from "./record.js";
import type { Reading } from "./stored.js";
import { byStory, perItem, type Summary, summaryOf } from "./summary.js";
import { type Scored, type Tally, talliesOf } from "./tally.js";

/** A cell against its baseline, on the items that both have scored. */
export interface Difference {
  baseline: CellName & { run: string };
  paired: number;
  /** Items that only one side has scored. */
  dropped: number;
  wins: number;
  losses: number;
  difference: number | null;
  interval: Interval | null;
  p: number | null;
  /** By Holm's method, over all the tests of the comparison. */
  correctedP: number | null;
}

export interface ComparedCell extends CellName, Summary {
  run: string;
  /** Cells of one row of the table share it. */
  row: number;
  /** Those scored, however often each was asked. */
  items: number;
  /** Cells with the same hash had the same items. */
  dataHash: string;
  /** Those of the benchmark's own measures that were asked for. */
  measures: Measures;
  unparsed: number;
  complete: boolean;
  isBaseline: boolean;
  against?: Difference;
}

export interface Comparison {
  cells: ComparedCell[];
  tests: number;
}

interface Entry extends Tally {
  run: Run<EvalRecord>;
  row: number;
  /** A hash of the model and its settings. */
  subject: string;
}

/** Cells share a row only if their model, settings and prompts are the same; a rerun gets a row of its own. */
function entriesOf(store: Store, runs: readonly Run<EvalRecord>[]): Entry[] {
  const rows: string[] = [];
  const seen = new Map<string, number>();
  return runs.flatMap((run) =>
    talliesOf(store, run).map((tally) => {
      const { identity, sampling } = run.record.models.find(({ id }) => id === tally.model) ?? {};
      const subject = hashOf([tally.model, identity, sampling]);
      const { name, hash } = run.record.methods.find(({ name }) => name === tally.method) ?? {};
      const system = hashOf([subject, name, hash]);
      const rerun = seen.get(system + cellKey(tally)) ?? 0;
      seen.set(system + cellKey(tally), rerun + 1);
      if (!rows.includes(system + rerun)) rows.push(system + rerun);
      return { ...tally, run, subject, row: rows.indexOf(system + rerun) };
    }),
  );
}

export const pairKey = ({ item, content, gold }: Scored): string => `${item}\n${content}\n${gold}`;

/**
 * A method is held against the same model with the same settings, and a model against the same method: in the same
 * run where it can be, or else where they share the most items.
 */
function baselineOf(entry: Entry, entries: readonly Entry[], baseline: string | undefined): Entry | undefined {
  const peers = entries.filter(({ benchmark }) => benchmark === entry.benchmark);
  if (baseline === undefined) return peers[0];
  const candidates = peers.filter(
    ({ model, method, subject }) =>
      (method === baseline && subject === entry.subject) || (model === baseline && method === entry.method),
  );
  const own = new Set(entry.scored.map(pairKey));
  const shared = ({ scored }: Entry) => new Set(scored.map(pairKey).filter((key) => own.has(key))).size;
  return (
    candidates.find(({ run }) => run === entry.run) ?? candidates.sort((one, other) => shared(other) - shared(one))[0]
  );
}

function differenceOf(entry: Entry, base: Entry): Difference {
  const [ours, theirs] = [perItem(entry.scored), perItem(base.scored)];
  const baseScores = new Map(theirs.map((result) => [pairKey(result), result.score]));
  const pairs = ours.flatMap((result) => {
    const baseScore = baseScores.get(pairKey(result));
    return baseScore === undefined ? [] : { storyKey: result.storyKey, score: result.score - baseScore };
  });
  const stories = byStory(pairs);
  return {
    baseline: { run: base.run.id, benchmark: base.benchmark, model: base.model, method: base.method },
    paired: pairs.length,
    dropped: ours.length + theirs.length - 2 * pairs.length,
    wins: pairs.filter(({ score }) => score > 0).length,
    losses: pairs.filter(({ score }) => score < 0).length,
    difference: meanOrNull(pairs.map(({ score }) => score)),
    interval: differenceInterval(stories),
    p: pairs.length > 0 ? signFlipTest(stories) : null,
    correctedP: null,
  };
}

export interface CompareOptions extends Reading {
  /** A method or a model. By default, the first cell of each benchmark. */
  baseline?: string;
  /** Benchmarks' own measures to give beside accuracy, such as "falseBelief". */
  measures?: readonly string[];
}

function comparisonOf(entries: readonly Entry[], { baseline, measures: wanted = [] }: CompareOptions): Comparison {
  const measures = entries.map(
    ({ benchmark, scored, run }) => builtInOf(benchmark)?.measures?.(scored, run.record.seed) ?? {},
  );
  const known = distinct(measures.flatMap(Object.keys));
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown !== undefined) throw unknownName("measure", unknown, known);
  const names = distinct(entries.flatMap(({ model, method }) => [method, model]));
  if (baseline !== undefined && !names.includes(baseline)) throw unknownName("baseline", baseline, names);
  const cells = entries.map((entry, index): ComparedCell => {
    const { run, row, benchmark, model, method, scored, planned, unparsed } = entry;
    const base = baselineOf(entry, entries, baseline);
    const data = run.record.benchmarks.find(({ name }) => name === benchmark);
    return {
      run: run.id,
      row,
      benchmark,
      model,
      method,
      ...summaryOf(scored),
      items: perItem(scored).length,
      dataHash: data?.hash ?? "",
      measures: Object.fromEntries(Object.entries(measures[index] ?? {}).filter(([name]) => wanted.includes(name))),
      unparsed,
      complete: scored.length === planned,
      isBaseline: base === entry,
      against: base && base !== entry ? differenceOf(entry, base) : undefined,
    };
  });
  const tested = cells.flatMap(({ against }) => (against && against.p !== null ? against : []));
  const corrected = holm(tested.map(({ p }) => p ?? 1));
  for (const [index, against] of tested.entries()) against.correctedP = corrected[index] ?? null;
  return { cells: [...groupBy(cells, ({ benchmark }) => benchmark).values()].flat(), tests: tested.length };
}

/** Merges stored runs, and tests every cell against its baseline. */
export function compare(runs: readonly string[], options: CompareOptions = {}): Promise<Comparison> {
  return withStore(options.store ?? DEFAULT_STORE, "read", (opened) => {
    const found = new Map(runs.map((name) => findRun<EvalRecord>(opened, name, EVAL)).map((run) => [run.id, run]));
    return comparisonOf(entriesOf(opened, [...found.values()]), options);
  });
}

/** The benchmarks whose cells did not all have the same items, with the choices in the same order. */
export const unevenBenchmarks = ({ cells }: Comparison): string[] =>
  [...groupBy(cells, ({ benchmark }) => benchmark)]
    .filter(([, group]) => distinct(group.map(({ dataHash }) => dataHash)).length > 1)
    .map(([benchmark]) => benchmark);

export const measuresIn = (cells: readonly ComparedCell[]): string[] =>
  distinct(cells.flatMap(({ measures }) => Object.keys(measures)));
