import type { ComponentChildren } from "preact";

export interface Axis {
  title: string;
  low: number;
  high: number;
  ticks: readonly { at: number; name: string }[];
}

type Scale = (value: number) => number;

const BOX = { width: 460, height: 270, left: 46, right: 22, top: 12, bottom: 42 };

const scaleOf =
  ({ low, high }: Axis, from: number, to: number): Scale =>
  (value) =>
    from + ((value - low) / (high - low)) * (to - from);

export const hue = (index: number): string => `hue-${index % 8}`;

export function Chart({ x, y, children }: { x: Axis; y: Axis; children(toX: Scale, toY: Scale): ComponentChildren }) {
  const { width, height, left, right, top, bottom } = BOX;
  const [toX, toY] = [scaleOf(x, left, width - right), scaleOf(y, height - bottom, top)];
  return (
    <svg class="chart" viewBox={`0 0 ${width} ${height}`} role="img" aria-label={`${y.title} against ${x.title}`}>
      {y.ticks.map(({ at, name }) => (
        <>
          <line class="grid" x1={left} x2={width - right} y1={toY(at)} y2={toY(at)} />
          <text x={left - 8} y={toY(at) + 4} text-anchor="end">
            {name}
          </text>
        </>
      ))}
      {x.ticks.map(({ at, name }) => (
        <text x={toX(at)} y={height - bottom + 17} text-anchor="middle">
          {name}
        </text>
      ))}
      <text x={(left + width - right) / 2} y={height - 5} text-anchor="middle">
        {x.title}
      </text>
      <text transform={`translate(11 ${(top + height - bottom) / 2}) rotate(-90)`} text-anchor="middle">
        {y.title}
      </text>
      {children(toX, toY)}
    </svg>
  );
}

export const Legend = ({ names }: { names: readonly string[] }) => (
  <ul class="legend">
    {names.map((name, at) => (
      <li>
        <i class={`dot ${hue(at)}`} />
        {name}
      </li>
    ))}
  </ul>
);
