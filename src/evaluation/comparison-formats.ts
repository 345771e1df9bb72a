import { csvOf } from "../base/csv.js";
import { distinct, groupBy, sum } from "../base/lists.js";
import { counted, percent } from "../base/text.js";
import { type ComparedCell, type Comparison, measuresIn, unevenBenchmarks } from "./compare.js";

const LEVELS = [0.05, 0.01, 0.001];

export const signed = (share: number): string => (share < 0 ? "-" : "+") + percent(Math.abs(share));

/** How a format writes the pieces of a cell. */
interface Style {
  text(raw: string): string;
  figure(text: string): string;
  marks(stars: number, incomplete: boolean): string;
  less: string;
}

function cellText({ accuracy, interval, against, complete }: ComparedCell, style: Style): string {
  if (accuracy === null || !interval) return "";
  const stars = LEVELS.filter((level) => (against?.correctedP ?? 1) < level).length;
  const difference = against && against.difference !== null ? ` (${style.figure(signed(against.difference))})` : "";
  return `${percent(accuracy)} [${percent(interval[0])}, ${percent(interval[1])}]${difference}${style.marks(stars, !complete)}`;
}

interface Column {
  benchmark: string;
  title: string;
  text(cell: ComparedCell): string;
}

/** One for each benchmark, and one for each of its measures. */
function columnsOf(cells: readonly ComparedCell[], style: Style): Column[] {
  return [...groupBy(cells, ({ benchmark }) => benchmark)].flatMap(([benchmark, group]): Column[] => {
    const sizes = distinct(group.map(({ items }) => items)).sort((a, b) => a - b);
    const title = `${benchmark} (n = ${distinct([sizes[0], sizes.at(-1)]).join(" to ")})`;
    const measures = measuresIn(group).map((name) => ({
      benchmark,
      title: `${benchmark} ${name}`,
      text: ({ measures }: ComparedCell) => (typeof measures[name] === "number" ? percent(measures[name]) : ""),
    }));
    return [{ benchmark, title, text: (cell) => cellText(cell, style) }, ...measures];
  });
}

/** Rows of model and method, grouped by model. */
function gridOf({ cells }: Comparison, style: Style): { header: string[]; groups: string[][][] } {
  const columns = columnsOf(cells, style);
  const inOrder = cells.toSorted((one, other) => one.row - other.row);
  const rows = [...groupBy(inOrder, ({ row }) => row).values()];
  const lineOf = (row: ComparedCell[]): string[] => {
    const [{ model, method, run }] = row as [ComparedCell];
    const alike = rows.filter(([other]) => other?.model === model && other.method === method).length > 1;
    const figures = columns.map(({ benchmark, text }) =>
      row
        .filter((cell) => cell.benchmark === benchmark)
        .map(text)
        .join(""),
    );
    return [style.text(model), style.text(alike ? `${method} (run ${run})` : method), ...figures];
  };
  return {
    header: ["Model", "Method", ...columns.map(({ title }) => style.text(title))],
    groups: [...groupBy(rows, ([first]) => first?.model).values()].map((group) => group.map(lineOf)),
  };
}

function captionOf(comparison: Comparison, style: Style): string {
  const { cells, tests } = comparison;
  const uneven = unevenBenchmarks(comparison);
  const baselines = cells.filter(({ isBaseline }) => isBaseline);
  const [methods, models] = [
    distinct(baselines.map(({ method }) => method)),
    distinct(baselines.map(({ model }) => model)),
  ];
  const severalModels = cells.some(({ model }) => model !== cells[0]?.model);
  const baseline = [
    ...(methods.length === 1 ? methods : []),
    ...(models.length === 1 && severalModels ? models : []),
  ].join(" on ");
  const stars = LEVELS.map((level, index) => `${style.marks(index + 1, false)} p ${style.less} ${level}`).join(", ");
  const total = (count: (cell: ComparedCell) => number) => sum(cells.map(count));
  const [unparsed, dropped] = [total((cell) => cell.unparsed), total(({ against }) => against?.dropped ?? 0)];
  return [
    style.text("Accuracy in %, with 95% intervals by story."),
    tests > 0 &&
      `${style.text(`In brackets, the paired difference from ${baseline || "the first row"}.`)} ${stars} (sign-flip test by story, Holm-corrected for ${counted(tests, "test")}).`,
    uneven.length > 0 && style.text(`The rows did not all have the same items of ${uneven.join(", ")}.`),
    unparsed > 0 && `Unparsed replies, which score 0: ${unparsed}.`,
    dropped > 0 && `Items left out of differences because only one side scored them: ${dropped}.`,
    cells.some(({ complete }) => !complete) && `${style.marks(0, true)} Some items have no score.`,
  ]
    .filter(Boolean)
    .join(" ");
}

const oneLine = (raw: string): string => raw.replace(/\s+/g, " ");

const MARKDOWN: Style = {
  text: (raw) => oneLine(raw).replace(/[\\|*_`<>[\]&~$]/g, "\\$&"),
  figure: (text) => text.replace("-", "−"),
  marks: (stars, incomplete) => "\\*".repeat(stars) + (incomplete ? "†" : ""),
  less: "<",
};

export const markdownText = MARKDOWN.text;

const LATEX_WORDS: Record<string, string> = {
  "\\": "backslash",
  "~": "asciitilde",
  "^": "asciicircum",
  "<": "less",
  ">": "greater",
  "|": "bar",
};

const LATEX: Style = {
  text: (raw) =>
    oneLine(raw)
      .replace(/[\\~^<>|&%$#_{}]/g, (sign) => (LATEX_WORDS[sign] ? `\\text${LATEX_WORDS[sign]}{}` : `\\${sign}`))
      .replace(/^[[*]/, "{$&}"), // or it would be taken for part of the line break before it
  figure: (text) => `$${text}$`,
  marks: (stars, incomplete) =>
    stars > 0 || incomplete ? `$^{${"*".repeat(stars)}${incomplete ? "\\dagger" : ""}}$` : "",
  less: "$<$",
};

function markdown(comparison: Comparison): string {
  const { header, groups } = gridOf(comparison, MARKDOWN);
  const lines = [header, header.map(() => "---"), ...groups.flat()].map((cells) => `| ${cells.join(" | ")} |`);
  return `${lines.join("\n")}\n\n${captionOf(comparison, MARKDOWN)}`;
}

function latex(comparison: Comparison): string {
  const { header, groups } = gridOf(comparison, LATEX);
  const line = (cells: readonly string[]) => `${cells.join(" & ")} \\\\`;
  return [
    "% Needs \\usepackage{booktabs}",
    "\\begin{table*}",
    "\\centering\\small",
    `\\begin{tabular}{${"l".repeat(header.length)}}`,
    "\\toprule",
    line(header),
    ...groups.flatMap((group) => [
      "\\midrule",
      ...group.map((cells, index) => line(index === 0 ? cells : cells.with(0, ""))),
    ]),
    "\\bottomrule",
    "\\end{tabular}",
    `\\caption{${captionOf(comparison, LATEX)}}`,
    "\\end{table*}",
  ].join("\n");
}

/** A row a cell, with unrounded shares. */
function csv({ cells }: Comparison): string {
  const rows = cells.map(
    ({ run, benchmark, model, method, scored, unparsed, complete, accuracy, interval, against, measures }) => ({
      ...{
        benchmark,
        model,
        method,
        run,
        scored,
        unparsed,
        complete: String(complete),
        accuracy,
        low: interval?.[0],
        high: interval?.[1],
      },
      ...{
        baselineModel: against?.baseline.model,
        baselineMethod: against?.baseline.method,
        paired: against?.paired,
        dropped: against?.dropped,
      },
      ...{
        difference: against?.difference,
        differenceLow: against?.interval?.[0],
        differenceHigh: against?.interval?.[1],
      },
      ...{ p: against?.p, correctedP: against?.correctedP },
      ...Object.fromEntries(measuresIn(cells).map((name) => [name, measures[name]])),
    }),
  );
  return csvOf([Object.keys(rows[0] ?? {}), ...rows.map(Object.values)]).trimEnd();
}

const FORMATS = { markdown, latex, csv };

/** The table that a paper prints. */
export const formatComparison = (comparison: Comparison, format: keyof typeof FORMATS): string =>
  FORMATS[format](comparison);
