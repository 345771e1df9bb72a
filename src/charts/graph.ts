import { NODE_RADIUS, type PlacedArrow, type Point, ringLayout } from "./ring.js";

/** A directed graph to draw. Every string is shown as it is. */
export interface Graph {
  /** Lines of text above the graph. */
  title: readonly string[];
  nodes: readonly string[];
  edges: readonly Edge[];
}

export interface Edge {
  /** Places in `nodes`. */
  from: number;
  to: number;
  /** Lines of text. */
  label: readonly string[];
  /** Drawn in grey. */
  faint?: boolean;
  /** From 0 to 1; sets the line's width. */
  strength?: number;
}

const FONT = 'fontname="Helvetica"';
const LABEL_POINTS = 11;

/** XML allows no control characters. */
export const asXml = (text: string): string =>
  text
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ")
    .replace(/[&<>"\]]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Graphviz's HTML-like labels also read backslashes. */
const escaped = (text: string): string => asXml(text).replaceAll("\\", "\\\\");

const labelOf = (lines: readonly string[]): string => lines.map(escaped).join("<br/>");

const sizeOf = (lines: readonly string[]): Point => [
  0.55 * LABEL_POINTS * Math.max(...lines.map(({ length }) => length)) + 6,
  1.1 * LABEL_POINTS * lines.length + 4,
];

const at = (point: Point): string => point.map((value) => value.toFixed(1)).join();

function edgeLine({ from, to, label, faint, strength = 1 }: Edge, placed: PlacedArrow): string {
  const attributes = [
    `label=<<table border="0" cellpadding="0" bgcolor="white"><tr><td>${labelOf(label)}</td></tr></table>>`,
    faint ? 'color="#b4b4b4", fontcolor="#6e6e6e"' : 'color="#1a1a1a", fontcolor="#1a1a1a"',
    `penwidth=${(0.4 + 1.6 * strength).toFixed(1)}`,
    `pos="e,${[placed.tip, ...placed.curve].map(at).join(" ")}", lp="${at(placed.label)}"`,
  ];
  return `n${from} -> n${to} [${attributes.join(", ")}];`;
}

/** The graph in Graphviz's DOT language, already laid out. */
export function dotOf({ title, nodes, edges }: Graph): string {
  const anyStrong = edges.some(({ faint }) => !faint);
  const arrows = edges.map(({ from, to, faint, label }) => ({
    from,
    to,
    lane: faint && anyStrong ? 1 : 0,
    labelSize: sizeOf(label),
  }));
  const layout = ringLayout(nodes.length, arrows);
  const lines = [
    `graph [layout=nop2, label=<${labelOf(title)}>, labelloc=t, ${FONT}, fontsize=15, pad="1.1,0.3"];`,
    `node [shape=circle, fixedsize=shape, width=${(NODE_RADIUS / 36).toFixed(2)}, style=filled, fillcolor="#dbe9f6", ${FONT}];`,
    `edge [${FONT}, fontsize=${LABEL_POINTS}, arrowsize=0.8];`,
    ...layout.nodes.map((point, index) => `n${index} [label=<${labelOf([nodes[index] || " "])}>, pos="${at(point)}"];`),
    ...layout.arrows.map((placed, index) => edgeLine(edges[index] as Edge, placed)),
  ];
  return `digraph rules {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
}

export async function svgOf(graph: Graph): Promise<string> {
  const { instance } = await import("@viz-js/viz");
  const svg = (await instance()).renderString(dotOf(graph), { format: "svg" });
  return svg.replace(/<svg[^>]*>/, (tag) => `${tag}\n<title>${asXml(graph.title.join(". "))}</title>`); // for screen readers
}
