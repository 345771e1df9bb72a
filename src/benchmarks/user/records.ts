import { extname } from "node:path";
import { readDelimited } from "../../base/delimited.js";
import { InputError } from "../../base/errors.js";
import { readText } from "../../base/files.js";
import { isRecord, parseJson } from "../../base/json.js";
import type { HeaderScore, TableRow } from "../../base/tables.js";
import { excerpt } from "../../base/text.js";
import { readWorkbook } from "../../base/workbook.js";
import { layoutOf, requiredAmong } from "./fields.js";

/** One item as a file gives it. */
export interface RawRecord {
  place: string;
  value: unknown;
  /** Its values are cells, which have no types. */
  fromTable?: boolean;
}

/** What the records of a kind of file are known by. */
export interface Header {
  score: HeaderScore;
  /** Refuses a table whose columns will not do. */
  check(names: readonly string[], where: { file: string; place: string }): unknown;
}

const OF_ITEMS: Header = { score: requiredAmong, check: layoutOf };

function* jsonLines(text: string, file: string): Iterable<RawRecord> {
  for (const [index, line] of text.split("\n").entries()) {
    const place = `line ${index + 1}`;
    if (line.trim()) yield { place, value: parseJson(line.trim(), file, place) };
  }
}

export const listRecords = (values: readonly unknown[]): RawRecord[] =>
  values.map((value, index) => ({ place: `item ${index + 1}`, value }));

/** JSON and JSON Lines are told apart by their content, since people give both either extension. */
export async function jsonRecords(file: string, score: HeaderScore): Promise<Iterable<RawRecord>> {
  const text = await readText(file);
  const [first = "", second] = text.trim().split(/\n\s*/, 2);
  // Either line will do as a sign, so that a broken first line is still reported as a line.
  const isLines =
    first.startsWith("{") &&
    second !== undefined &&
    (/\}\s*$/.test(first) || (second.startsWith("{") && !/[[:]\s*$/.test(first)));
  if (first === "" || isLines) return jsonLines(text, file);
  const value = parseJson(text, file);
  if (Array.isArray(value)) return listRecords(value);
  if (!isRecord(value) || score(Object.keys(value)) > 1) return [{ place: "line 1", value }];
  const lists = Object.entries(value).filter(([, list]) => Array.isArray(list) && list.some(isRecord));
  if (lists.length > 1) {
    const names = lists.map(([name]) => `"${name}"`).join(", ");
    throw new InputError({ file, problem: `it holds several lists (${names})`, fix: "Save one as a file of its own." });
  }
  return lists[0] ? listRecords(lists[0][1] as unknown[]) : [{ place: "line 1", value }];
}

function tableRecords([header, ...rows]: readonly TableRow[], file: string, { check }: Header): RawRecord[] {
  if (!header) return [];
  const names = header.cells.map((cell) => String(cell).toLowerCase().replace(/\s+/g, " "));
  const repeated = names.find((name, index) => name && names.indexOf(name) !== index);
  if (repeated) throw new InputError({ file, place: header.place, problem: `two columns are named "${repeated}"` });
  check(names.filter(Boolean), { file, place: header.place });
  const first = names.findIndex(Boolean);
  const someRowFits = rows.some(({ cells }) => cells.length <= names.length);
  return rows
    .filter(({ cells }) => cells.join() !== header.cells.join()) // files that were joined repeat their header
    .map(({ place, cells }) => {
      // Unnamed columns at the left are a data frame's index.
      const stray = cells.findIndex((cell, index) => cell !== "" && index > first && !names[index]);
      if (stray >= 0 || (cells.length > names.length && someRowFits)) {
        const problem =
          stray < 0
            ? `it has ${cells.length} cells, and the header ${names.length}`
            : `column ${stray + 1} has no name in the header, yet holds "${excerpt(String(cells[stray]), 40)}"`;
        throw new InputError({
          file,
          place,
          problem,
          fix: "Put quotation marks around text that holds the delimiter.",
        });
      }
      const named = names.flatMap((name, index) => (name ? [[name, cells[index] ?? ""]] : []));
      return { place, value: Object.fromEntries(named), fromTable: true };
    });
}

/** The records of a JSON Lines, JSON, CSV, TSV or xlsx file. "-" is JSON Lines on standard input. */
export async function recordsIn(file: string, header = OF_ITEMS): Promise<Iterable<RawRecord>> {
  const extension = extname(file).toLowerCase();
  if (["", ".jsonl", ".ndjson", ".json"].includes(extension)) return jsonRecords(file, header.score);
  if ([".csv", ".tsv", ".tab", ".txt"].includes(extension))
    return tableRecords(await readDelimited(file, header.score), file, header);
  if ([".xlsx", ".xlsm"].includes(extension)) return tableRecords(await readWorkbook(file, header.score), file, header);
  const fix = "Save the items as .jsonl, .json, .csv, .tsv or .xlsx.";
  throw new InputError({ file, problem: `${extension} files cannot be read`, fix });
}
