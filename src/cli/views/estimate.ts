import { sum } from "../../base/lists.js";
import { thousands } from "../../base/text.js";
import type { EstimatedCell } from "../../evaluation/estimate.js";
import { table } from "../table.js";
import { money } from "./figures.js";

function figuresOf(cells: readonly EstimatedCell[]): string[] {
  const total = (of: (cell: EstimatedCell) => number) => sum(cells.map(of));
  const counts = [
    total(({ n }) => n),
    total(({ calls, cachedCalls }) => calls - cachedCalls),
    total(({ tokens }) => tokens.input),
    total(({ tokens }) => tokens.output),
  ];
  return [
    ...counts.map(thousands),
    money(cells.some(({ cost }) => cost === null) ? null : total(({ cost }) => cost ?? 0)),
  ];
}

export function estimateText(cells: readonly EstimatedCell[]): string {
  const rows = [
    ...cells.map((cell) => [cell.benchmark, cell.model, cell.method, ...figuresOf([cell])]),
    ["total", "", "", ...figuresOf(cells)],
  ];
  return [
    table(["benchmark", "model", "method", "n", "new calls", "tokens in", "out", "cost"], rows),
    "",
    "An estimate: nothing was called. Replies' lengths are guessed, and hidden thinking comes on top.",
    ...(cells.some(({ cost }) => cost === null)
      ? ["For a cost, give the model's prices in mentalize.config.json."]
      : []),
  ].join("\n");
}
