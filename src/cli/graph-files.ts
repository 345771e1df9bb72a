import { writeFileSync } from "node:fs";
import { unwritable } from "../base/errors.js";
import type { Graph } from "../charts/graph.js";
import { note } from "./output.js";

export interface GraphFiles {
  svg?: string;
  dot?: string;
}

function save(file: string, text: string): void {
  try {
    writeFileSync(file, text);
  } catch (cause) {
    throw unwritable(file, cause);
  }
  note(`Wrote ${file}`);
}

/** Writes the files that --svg and --dot name, if any. */
export async function saveGraph({ svg, dot }: GraphFiles, graphOf: () => Graph): Promise<void> {
  if (!svg && !dot) return;
  const { dotOf, svgOf } = await import("../charts/graph.js");
  if (dot) save(dot, dotOf(graphOf()));
  if (svg) save(svg, await svgOf(graphOf()));
}
