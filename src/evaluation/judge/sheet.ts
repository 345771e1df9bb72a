import { readFile, writeFile } from "node:fs/promises";
import { csvOf } from "../../base/csv.js";
import { readDelimited } from "../../base/delimited.js";
import { codeOf, InputError, unwritable } from "../../base/errors.js";
import { groupBy } from "../../base/lists.js";
import { seeded, shuffled } from "../../base/random.js";
import { excerpt } from "../../base/text.js";
import { readWorkbook } from "../../base/workbook.js";
import type { CellChoice } from "../explain/cells.js";
import { cellKey } from "../record.js";
import type { Reading } from "../stored.js";
import { RUBRIC, SCORES } from "./scoring.js";
import { type Simulation, simulationsOf } from "./simulations.js";

const ONE_IN = 5;
const SHOWN = ["story", "rules", "role", "question", "entries"] as const;
// Without it, Excel does not read a CSV file as UTF-8.
const BYTE_ORDER_MARK = "\ufeff";

/** A fifth of each cell, mixed so that a row's place does not give its model away. */
export function sampleOf(simulations: readonly Simulation[], seed: number): Simulation[] {
  const drawn = [...groupBy(simulations, ({ label }) => cellKey(label))].flatMap(([cell, all]) =>
    shuffled(all, seeded(seed, "sheet", cell)).slice(0, Math.ceil(all.length / ONE_IN)),
  );
  return shuffled(drawn, seeded(seed, "sheet"));
}

/** Writes a seeded 20% of a run's simulations as a CSV file, for people to score. */
export async function writeSheet(name: string, file: string, options: Reading & CellChoice & { seed?: number } = {}) {
  if (/\.(xlsx?|xlsm|ods|tsv)$/i.test(file))
    throw new InputError({ file, problem: "a sheet is written as CSV", fix: "End its name in .csv." });
  const { run, simulations } = await simulationsOf(name, options);
  const rows = sampleOf(simulations, options.seed ?? 0).map(({ label, exhibit }) => [
    label.id,
    ...SHOWN.map((part) => exhibit[part] ?? ""),
    "",
  ]);
  const text = BYTE_ORDER_MARK + csvOf([["id", ...SHOWN, "score"], ...rows]);
  // The same command must resume its judging, so the very same sheet is no obstacle.
  const isWritten = text === (await readFile(file, "utf8").catch(() => undefined));
  try {
    if (!isWritten) await writeFile(file, text, { flag: "wx" });
  } catch (cause) {
    if (codeOf(cause) !== "EEXIST") throw unwritable(file, cause);
    throw new InputError({ file, problem: "it is there already, and may hold scores", fix: "Name a new file.", cause });
  }
  return { run, file, rows: rows.length, simulations: simulations.length, rubric: RUBRIC };
}

const COLUMNS = ["id", "score"];

/** People's scores by simulation, from a filled sheet. A row with no score is passed over. */
export async function readRatings(file: string, ids: ReadonlySet<string>): Promise<Map<string, number>> {
  const columnsIn = (cells: readonly unknown[]) =>
    COLUMNS.map((name) => cells.findIndex((cell) => String(cell).trim().toLowerCase() === name));
  const read = /\.xls[xm]$/i.test(file) ? readWorkbook : readDelimited;
  const [header, ...rows] = await read(file, (cells) => columnsIn(cells).filter((at) => at >= 0).length);
  const [idAt = -1, scoreAt = -1] = columnsIn(header?.cells ?? []);
  if (idAt < 0 || scoreAt < 0) {
    throw new InputError({
      file,
      problem: 'it needs the columns "id" and "score"',
      fix: "--sheet writes such a file.",
    });
  }
  const ratings = new Map<string, number>();
  for (const { place, cells } of rows) {
    const [id, text] = [String(cells[idAt] ?? ""), String(cells[scoreAt] ?? "")];
    const refusal = (problem: string, fix?: string) => new InputError({ file, place, problem, fix });
    if (text === "" || cells.join() === header?.cells.join()) continue;
    const score = SCORES.find((one) => String(one) === text.replace(/[.,]0+$/, ""));
    if (score === undefined) throw refusal(`the score "${excerpt(text, 40)}" is not a whole number from 1 to 5`);
    if (!ids.has(id)) {
      throw refusal(
        `"${excerpt(id, 40)}" is not among the simulations to judge`,
        "Name the run that the sheet was made from, with the same --benchmark, --model and --method.",
      );
    }
    if (ratings.has(id)) throw refusal(`${id} is scored twice`, "Give one person's sheet at a time.");
    ratings.set(id, score);
  }
  if (ratings.size === 0)
    throw new InputError({ file, problem: "no row has a score", fix: 'Fill in "score", from 1 to 5.' });
  return ratings;
}
