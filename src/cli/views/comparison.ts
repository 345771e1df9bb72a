import { distinct, groupBy } from "../../base/lists.js";
import { counted } from "../../base/text.js";
import type { ComparedCell, Comparison } from "../../evaluation/compare.js";
import { signed } from "../../evaluation/comparison-formats.js";
import { percent, table } from "../table.js";
import { intervalText } from "./figures.js";

const pText = (p: number | null): string => (p === null ? "" : p < 0.001 ? "<0.001" : p.toFixed(3));

function testOf({ against, isBaseline }: ComparedCell): (string | number)[] {
  if (!against) return [isBaseline ? "baseline" : "no baseline"];
  const { difference, interval, wins, losses, paired, dropped, p, correctedP } = against;
  const gap = difference === null ? "no shared items" : `${signed(difference)} ${intervalText(interval, signed)}`;
  return [gap, paired, dropped, wins, losses, pText(p), pText(correctedP)];
}

export function comparisonText({ cells, tests }: Comparison): string {
  // What all cells share goes in the title.
  const varying = (["run", "model"] as const).filter((part) => distinct(cells.map((cell) => cell[part])).length > 1);
  const header = [
    ...varying,
    "method",
    "accuracy [95%]",
    "difference [95%]",
    "paired",
    "dropped",
    "won",
    "lost",
    "p",
    "corrected",
  ];
  const blocks = [...groupBy(cells, ({ benchmark }) => benchmark)].map(([benchmark, group]) => {
    const rows = group.map((cell) => [
      ...varying.map((part) => cell[part]),
      cell.method,
      `${percent(cell.accuracy).padStart(5)} ${intervalText(cell.interval)}`,
      ...testOf(cell),
    ]);
    return `${benchmark}${varying.includes("model") ? "" : `, ${group[0]?.model}`}\n${table(header, rows)}`;
  });
  const legend = `Differences are in points, on the items that both sides scored. p is from a sign-flip test by story;\ncorrected is by Holm's method, for ${counted(tests, "test")}.`;
  return [...blocks, legend].join("\n\n");
}

export function comparisonWarnings({ cells, tests }: Comparison): string[] {
  const incomplete = distinct(cells.filter(({ complete }) => !complete).map(({ run }) => `run ${run} is incomplete`));
  const dropped = cells.flatMap(({ benchmark, method, against }) =>
    against?.dropped
      ? `${method} on ${benchmark}: dropped ${counted(against.dropped, "item")} that only one side scored`
      : [],
  );
  return [
    ...incomplete,
    ...dropped,
    ...(tests === 0 ? ["no two cells share a benchmark's items, so nothing was tested"] : []),
  ];
}
