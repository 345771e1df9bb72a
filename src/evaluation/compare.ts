import { hashOf } from "../base/hash.js";
import { distinct, groupBy } from "../base/lists.js";
import { unknownName } from "../base/names.js";
import { meanOrNull } from "../benchmarks/benchmark.js";
import { findRun, type Run } from "../runs/runs.js";
import { DEFAULT_STORE, type Store, withStore } from "../runs/store.js";
import { differenceInterval, type Interval } from "../stats/intervals.js";
import { holm, signFlipTest } from "../stats/tests.js";
import { type CellName, cellKey, type EvalRecord } from "./record.js";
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
}

/** Cells share a row only if their model, settings and prompts are the same; a rerun gets a row of its own. */
function entriesOf(store: Store, runs: readonly Run<EvalRecord>[]): Entry[] {
  const rows: string[] = [];
  const seen = new Map<string, number>();
  return runs.flatMap((run) =>
    talliesOf(store, run).map((tally) => {
      const { identity, sampling } = run.record.models.find(({ id }) => id === tally.model) ?? {};
      const system = hashOf([
        tally.model,
        identity,
        sampling,
        run.record.methods.find(({ name }) => name === tally.method),
      ]);
      const rerun = seen.get(system + cellKey(tally)) ?? 0;
      seen.set(system + cellKey(tally), rerun + 1);
      if (!rows.includes(system + rerun)) rows.push(system + rerun);
      return { ...tally, run, row: rows.indexOf(system + rerun) };
    }),
  );
}

/** A method is held against the same model, and a model against the same method; in the same run where it can be. */
function baselineOf(entry: Entry, entries: readonly Entry[], baseline: string | undefined): Entry | undefined {
  const peers = entries.filter(({ benchmark }) => benchmark === entry.benchmark);
  if (baseline === undefined) return peers[0];
  const candidates = peers.filter(
    ({ model, method }) =>
      (method === baseline && model === entry.model) || (model === baseline && method === entry.method),
  );
  return candidates.find(({ run }) => run === entry.run) ?? candidates[0];
}

const pairKey = ({ item, content, gold }: Scored): string => `${item}\n${content}\n${gold}`;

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

function comparisonOf(entries: readonly Entry[], baseline: string | undefined): Comparison {
  const names = distinct(entries.flatMap(({ model, method }) => [method, model]));
  if (baseline !== undefined && !names.includes(baseline)) throw unknownName("baseline", baseline, names);
  const cells = entries.map((entry): ComparedCell => {
    const { run, row, benchmark, model, method, scored } = entry;
    const base = baselineOf(entry, entries, baseline);
    const planned = (run.record.benchmarks.find(({ name }) => name === benchmark)?.items ?? 0) * run.record.repeats;
    return {
      run: run.id,
      row,
      benchmark,
      model,
      method,
      ...summaryOf(scored),
      unparsed: scored.filter(({ answer }) => answer === null).length,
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

/**
 * Merges stored runs, and tests every cell against a baseline: a method, a model, or by default the first cell of
 * each benchmark.
 */
export function compare(
  runs: readonly string[],
  { store = DEFAULT_STORE, baseline }: Reading & { baseline?: string } = {},
): Promise<Comparison> {
  return withStore(store, "read", (opened) => {
    const found = new Map(runs.map((name) => findRun<EvalRecord>(opened, name)).map((run) => [run.id, run]));
    return comparisonOf(entriesOf(opened, [...found.values()]), baseline);
  });
}
