// The parts of an evaluation's overview that the page and the report share.
import { groupBy, range } from "../../src/base/lists.js";
import type { Cell } from "../../src/evaluation/report.js";
import { percent, whole } from "../lib/format.js";
import { Card } from "./basics.js";
import { cellNamer, MeasuresTable, tokensAnItem } from "./cells.js";
import { Chart, hue, Legend } from "./chart.js";

/** Four round steps that reach past the value. */
function stepFor(most: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(4, most) / 4));
  return power * ([1, 2, 3, 4, 5, 6, 8].find((factor) => 4 * factor * power > 1.04 * most) ?? 12);
}

function Scatter({ cells }: { cells: readonly Cell[] }) {
  const step = stepFor(Math.max(...cells.map(tokensAnItem)));
  const x = {
    title: "Tokens an item",
    low: 0,
    high: 4 * step,
    ticks: range(5).map((at) => ({ at: at * step, name: whole(at * step) })),
  };
  const y = {
    title: "Accuracy, %",
    low: 0,
    high: 1,
    ticks: range(5).map((at) => ({ at: at / 4, name: String(25 * at) })),
  };
  const nameOf = cellNamer(cells);
  return (
    <>
      <Chart x={x} y={y}>
        {(toX, toY) =>
          cells.map((cell, at) => {
            const [across, [low, high]] = [toX(tokensAnItem(cell)), cell.interval ?? [0, 0]];
            return (
              <g class={`series ${hue(at)}`}>
                <title>{`${nameOf(cell)}: ${percent(cell.accuracy)}% at ${whole(tokensAnItem(cell))} tokens`}</title>
                <line x1={across} x2={across} y1={toY(low)} y2={toY(high)} />
                <circle cx={across} cy={toY(cell.accuracy ?? 0)} r="5" />
              </g>
            );
          })
        }
      </Chart>
      <Legend names={cells.map(nameOf)} />
    </>
  );
}

export function CostCard({ cells }: { cells: readonly Cell[] }) {
  const scored = groupBy(
    cells.filter(({ accuracy }) => accuracy !== null),
    ({ benchmark }) => benchmark,
  );
  if (scored.size === 0) return null;
  return (
    <Card title="Accuracy against tokens" note="Tokens in and out, of every call that a method used, replayed or not.">
      <div class="figures">
        {[...scored].map(([benchmark, group]) => (
          <figure>
            {scored.size > 1 && <figcaption>{benchmark}</figcaption>}
            <Scatter cells={group} />
          </figure>
        ))}
      </div>
    </Card>
  );
}

export const MeasuresCard = ({ cells }: { cells: readonly Cell[] }) =>
  cells.some(({ measures }) => Object.keys(measures).length > 0) ? (
    <Card title="The benchmarks' own measures" note="In percent.">
      <div class="measures">
        <MeasuresTable cells={cells} />
      </div>
    </Card>
  ) : null;
