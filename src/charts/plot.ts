import { distinct, range } from "../base/lists.js";
import { asXml } from "./graph.js";

export interface Mark {
  series: string;
  /** A category for bars, a number for lines. */
  x: string | number;
  y: number | null;
  interval?: readonly [number, number] | null;
}

/** Every string is shown as it is. The y axis starts at 0. */
export interface Plot {
  kind: "bars" | "lines";
  title: string;
  x?: string;
  y: string;
  marks: readonly Mark[];
  /** Series that take the first colours even where they are absent, so that charts side by side agree. */
  colourOrder?: readonly string[];
}

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#f0e442", "#666666"];
const [LEFT, TOP, HEIGHT, LEGEND_ROW, INSET] = [64, 48, 280, 20, 24];
const BOTTOM = TOP + HEIGHT;

type Attributes = Record<string, string | number>;

function tag(name: string, attributes: Attributes, content = ""): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => `${key}="${typeof value === "number" ? +value.toFixed(1) : value}"`,
  );
  return `<${name} ${pairs.join(" ")}>${asXml(content)}</${name}>`;
}

const text = (x: number, y: number, content: string | number, more: Attributes = {}) =>
  tag("text", { x, y, "text-anchor": "middle", ...more }, String(content));

/** Round steps from 0 that reach the highest value. */
function ticksTo(highest: number, leastStep = 0): number[] {
  const rough = (highest > 0 ? highest : 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(leastStep, power * ([1, 2, 5].find((times) => times * power >= rough * (1 - 1e-9)) ?? 10));
  return range(Math.ceil((5 * rough) / step - 1e-9) + 1).map((index) => +(index * step).toPrecision(6));
}

/** Beyond the colours, series are told apart by being pale. */
const paintOf = (index: number) => ({
  fill: COLOURS[index % COLOURS.length] as string,
  opacity: String(0.5 ** Math.floor(index / COLOURS.length)),
});

/** Whole steps, from the last that is not above any value: there is no round 0. */
function ticksOver(values: readonly number[]): number[] {
  const ticks = ticksTo(Math.max(0, ...values), 1);
  return ticks.slice(
    Math.max(
      0,
      ticks.findLastIndex((tick) => tick <= Math.min(...values)),
    ),
  );
}

const widthOf = (texts: readonly Mark["x"][]): number => 7 * Math.max(0, ...texts.map((text) => String(text).length));

export function plotSvg({ kind, title, x: xTitle = "", y: yTitle, marks, colourOrder = [] }: Plot): string {
  const names = distinct(marks.map(({ series }) => series));
  const categories = distinct(marks.map(({ x }) => x));
  const painted = distinct([...colourOrder, ...names]);
  const wanted = kind === "bars" ? categories.length * Math.max(14 * (names.length + 1), widthOf(categories) + 12) : 0;
  const width = Math.max(600, wanted, widthOf(names) + 18, 8 * title.length - LEFT);
  const heights = marks.flatMap(({ y, interval }) => [y ?? 0, interval?.[1] ?? 0]);
  const yTicks = ticksTo(Math.max(0, ...heights), heights.every(Number.isInteger) ? 1 : 0);
  const xTicks = kind === "lines" ? ticksOver(categories.map(Number)) : [];
  const [first = 0, last = 0] = [xTicks[0], xTicks.at(-1)];
  const band = width / categories.length;
  const bar = Math.min(48, band / (names.length + 1));
  // Lines over the same places stand a little apart, or one's intervals would hide the others'.
  const isCrowded = marks.length === names.length * categories.length && marks.some(({ interval }) => interval);
  const apart = kind === "bars" ? bar : isCrowded ? Math.min(8, (2 * INSET) / names.length) : 0;
  const yOf = (value: number) => BOTTOM - (HEIGHT * Math.max(0, value)) / (yTicks.at(-1) as number);
  const centreOf = (x: Mark["x"]) =>
    kind === "bars"
      ? LEFT + band * (categories.indexOf(x) + 0.5)
      : LEFT + INSET + ((width - 2 * INSET) * (Number(x) - first)) / (last - first || 1);

  const drawn = names.flatMap((name, index) => {
    const paint = paintOf(painted.indexOf(name));
    const shift = apart * (index - (names.length - 1) / 2);
    const points = marks
      .flatMap(({ series, x, y, interval }) =>
        series === name && y !== null ? { x: centreOf(x) + shift, y: yOf(y), interval } : [],
      )
      .sort((one, other) => one.x - other.x);
    const path = points.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");
    const stroke = kind === "bars" ? "#1a1a1a" : paint.fill;
    const legend = BOTTOM + 60 + LEGEND_ROW * index;
    return [
      kind === "lines" ? tag("polyline", { ...paint, points: path, fill: "none", stroke, "stroke-width": 2 }) : "",
      // A bar of 0 keeps a sliver, which tells it from a missing one.
      ...points.map(({ x, y }) =>
        kind === "bars"
          ? tag("rect", { x: x - bar / 2 + 1, y, width: bar - 2, height: Math.max(1.5, BOTTOM - y), ...paint })
          : tag("circle", { cx: x, cy: y, r: 4, ...paint }),
      ),
      ...points.flatMap(({ x, interval }) => {
        const [left, low, high] = [x - 3, ...(interval ?? []).map(yOf)].map((value) => value.toFixed(1));
        return interval ? tag("path", { d: `M${left},${low}h6m-3,0V${high}m-3,0h6`, stroke, fill: "none" }) : [];
      }),
      tag("rect", { x: LEFT, y: legend - 10, width: 12, height: 12, ...paint }),
      text(LEFT + 18, legend, name, { "text-anchor": "start" }),
    ];
  });
  const size = { width: Math.ceil(LEFT + width + 24), height: BOTTOM + 60 + LEGEND_ROW * names.length };
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${size.width}" height="${size.height}" viewBox="0 0 ${size.width} ${size.height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="12">`,
    `<title>${asXml(title)}</title>`,
    tag("rect", { ...size, fill: "white" }),
    text(size.width / 2, 24, title, { "font-size": 15 }),
    text(0, 0, yTitle, { transform: `translate(18 ${TOP + HEIGHT / 2}) rotate(-90)` }),
    text(LEFT + width / 2, BOTTOM + 38, xTitle),
    ...yTicks.flatMap((tick) => [
      tag("line", { x1: LEFT, x2: LEFT + width, y1: yOf(tick), y2: yOf(tick), stroke: tick ? "#e2e2e2" : "#1a1a1a" }),
      text(LEFT - 8, yOf(tick) + 4, tick, { "text-anchor": "end" }),
    ]),
    ...(kind === "bars" ? categories : xTicks).map((x) => text(centreOf(x), BOTTOM + 18, x)),
    ...drawn.filter(Boolean),
    "</svg>\n",
  ].join("\n");
}
