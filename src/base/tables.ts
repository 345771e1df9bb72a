import { InputError, messageOf } from "./errors.js";
import { MAX_FILE_MIB, readBytes, readText } from "./files.js";

export type Cell = string | Date;

export interface TableRow {
  /** As a spreadsheet or an editor would show it: "row 3", "line 3". */
  place: string;
  cells: Cell[];
}

/** Scores a row by how much it looks like the header; 0 for not at all. */
export type HeaderScore = (cells: readonly string[]) => number;

/** A title and notes may stand above the header. */
const HEADER_WITHIN = 50;
const DELIMITERS = [",", ";", "\t", "|"];
const MAX_COLUMNS = 1000;

const isFilled = ({ cells }: TableRow): boolean => cells.some((cell) => cell !== "");

function bestHeader(rows: readonly TableRow[], scoreOf: HeaderScore): { at: number; score: number } {
  const scores = rows.slice(0, HEADER_WITHIN).map(({ cells }) => scoreOf(cells.map(String)));
  const score = Math.max(0, ...scores);
  return { at: Math.max(0, scores.indexOf(score)), score };
}

/** A CSV or TSV file's filled rows, from its header on. The delimiter is the one under which the header reads best. */
export async function readDelimited(file: string, scoreOf: HeaderScore): Promise<TableRow[]> {
  const { parse, CsvError } = await import("csv-parse/sync");
  const text = await readText(file);
  const start = text
    .slice(0, 100_000)
    .split("\n")
    .map((line, index) => ({ line, number: index + 1 }))
    .filter(({ line }) => /[^\s,;]/.test(line))
    .slice(0, HEADER_WITHIN);
  const declared = /^"?sep=(.)/i.exec(start[0]?.line ?? "")?.[1];
  const candidates = start.flatMap(({ line, number }) =>
    (declared ? [declared] : DELIMITERS).map((delimiter) => {
      const cells = line.split(delimiter).map((cell) => cell.trim().replace(/^"|"$/g, ""));
      return { delimiter, number, score: scoreOf(cells), width: cells.length };
    }),
  );
  const header = candidates.sort((one, other) => other.score - one.score)[0];
  if (!header) return [];
  if (header.width > MAX_COLUMNS) throw new InputError({ file, problem: `it has more than ${MAX_COLUMNS} columns` });

  const above = header.number - 1;
  const body = text.split("\n", above).reduce((rest, line) => rest.slice(line.length + 1), text);
  let line = header.number;
  const rowsOf = (quoting: object): TableRow[] => {
    const rows: TableRow[] = [];
    let records = 0;
    line = header.number;
    const onRecord = (cells: string[], { lines }: { lines: number }) => {
      const row = header.number + records++;
      const filled = {
        place: row === line ? `row ${row}` : `row ${row} (line ${line})`,
        cells: cells.map((cell) => cell.trim()),
      };
      if (isFilled(filled)) rows.push(filled);
      line = above + lines + 1;
      return null;
    };
    parse(body, { delimiter: header.delimiter, relax_column_count: true, on_record: onRecord, ...quoting });
    return rows;
  };
  try {
    try {
      return rowsOf({ trim: true });
    } catch (error) {
      // Typed text has quotation marks inside cells that are not quoted themselves.
      if (error instanceof CsvError && error.code === "INVALID_OPENING_QUOTE")
        return rowsOf({ ltrim: true, relax_quotes: true });
      throw error;
    }
  } catch (cause) {
    const fix = 'Put a cell that holds quotation marks inside quotation marks, and double them: "Ana said ""no""."';
    throw new InputError({
      file,
      place: `line ${line}`,
      problem: "a quotation mark is unclosed or out of place",
      fix,
      cause,
    });
  }
}

async function sheetsOf(file: string): Promise<{ sheet: string; data: unknown[][] }[]> {
  const bytes = await readBytes(file);
  const [{ unzipSync }, { default: readWorkbook }] = await Promise.all([
    import("fflate"),
    import("read-excel-file/node"),
  ]);
  try {
    let unpacked = 0;
    const measure = ({ originalSize }: { originalSize: number }) => {
      unpacked += originalSize;
      return false;
    };
    unzipSync(bytes, { filter: measure });
    if (unpacked > MAX_FILE_MIB * 2 ** 20) throw new Error(`it unpacks to more than the limit of ${MAX_FILE_MIB} MiB`);
    return await readWorkbook(bytes);
  } catch (cause) {
    const fix = 'Save it again as .xlsx with no password, or as "CSV UTF-8".';
    throw new InputError({ file, problem: `the workbook cannot be read (${messageOf(cause)})`, fix, cause });
  }
}

const cellOf = (value: unknown): Cell =>
  value instanceof Date
    ? value
    : String(value ?? "")
        .replace(/\r\n?/g, "\n")
        .trim();

/** The filled rows, from the header on, of the one sheet of a workbook that has the header. */
export async function readWorkbook(file: string, scoreOf: HeaderScore): Promise<TableRow[]> {
  const sheets = (await sheetsOf(file)).map(({ sheet, data }) => {
    const rows = data
      .map((cells, index) => ({ place: `sheet "${sheet}", row ${index + 1}`, cells: cells.map(cellOf) }))
      .filter(isFilled);
    return { sheet, rows, ...bestHeader(rows, scoreOf) };
  });
  const best = Math.max(...sheets.map(({ score }) => score));
  const [chosen, ...rivals] = sheets.filter(({ score }) => score === best);
  if (best > 0 && rivals.length > 0) {
    const names = [chosen, ...rivals].map((rival) => `"${rival?.sheet}"`).join(", ");
    throw new InputError({
      file,
      problem: `the sheets ${names} all have the header`,
      fix: "Save one as a file of its own.",
    });
  }
  return chosen?.rows.slice(chosen.at) ?? [];
}
