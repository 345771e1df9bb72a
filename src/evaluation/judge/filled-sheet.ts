import { readDelimited } from "../../base/delimited.js";
import { InputError } from "../../base/errors.js";
import { excerpt } from "../../base/text.js";
import { readWorkbook } from "../../base/workbook.js";
import { SCORES } from "./scoring.js";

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
