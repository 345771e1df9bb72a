import { InputError, messageOf } from "../../base/errors.js";
import { importModule } from "../../base/modules.js";
import { labelOf } from "../../base/text.js";
import type { Item } from "../../problems/problem.js";
import { type Benchmark, type Scorer, shuffledChoices } from "../benchmark.js";
import { itemsFrom, MAX_ITEMS } from "./items.js";
import { listRecords, type RawRecord, recordsIn } from "./records.js";

/** In fewer items, one position could be chance. */
const FIXED_FROM = 10;

/** Choices keep the user's order, unless the gold always has the same position: a lazy model would score 100%. */
function benchmarkOf(records: Iterable<RawRecord>, file: string, seed: number): Omit<Benchmark, "name"> {
  const items = itemsFrom(records, file);
  const positions = items.flatMap(({ problem, gold }) =>
    problem.answerForm ? [] : (problem.choices?.indexOf(gold) ?? []),
  );
  if (positions.length < FIXED_FROM || new Set(positions).size > 1) return { items };
  const shuffle = (item: Item): Item =>
    item.problem.choices
      ? { ...item, problem: { ...item.problem, choices: shuffledChoices(item.problem.choices, item.id, seed) } }
      : item;
  const note = `Every answer in ${file} is choice ${labelOf(positions[0] ?? 0)}, so the choices are shuffled by --seed.`;
  return { items: items.map(shuffle), notes: [note] };
}

export const benchmarkFromFile = async (file: string, seed: number): Promise<Omit<Benchmark, "name">> =>
  benchmarkOf(await recordsIn(file), file, seed);

/** A module exports `items`, a list or a function of `{ seed }` that gives one, and perhaps `score`. */
export async function benchmarkFromModule(file: string, seed: number): Promise<Omit<Benchmark, "name">> {
  const { exports, hash } = await importModule(file);
  const main = exports.default;
  const { items = main, score } = { ...(Array.isArray(main) ? {} : Object(main)), ...exports } as Record<
    string,
    unknown
  >;
  if (score !== undefined && typeof score !== "function") {
    throw new InputError({ file, problem: "its export `score` is not a function" });
  }
  const records: unknown[] = [];
  try {
    const given = await (typeof items === "function" ? items({ seed }) : items);
    for await (const record of given) if (records.push(record) > MAX_ITEMS) break;
  } catch (cause) {
    const fix = "Export `items`: a list of items, or a function that gives one.";
    throw new InputError({ file, problem: `its items could not be read (${messageOf(cause)})`, fix, cause });
  }
  return { ...benchmarkOf(listRecords(records), file, seed), score: score as Scorer | undefined, hash };
}
