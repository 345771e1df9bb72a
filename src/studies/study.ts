import type { Graph } from "../charts/graph.js";
import type { Plot } from "../charts/plot.js";
import type { Clusters } from "../stats/intervals.js";
import type { Lab } from "./lab/lab.js";

export interface Table {
  title: string;
  header: readonly string[];
  rows: readonly (readonly (string | number)[])[];
}

/** Paired differences from −1 to 1, by story, which are above 0 where the claim holds. */
export interface Claim {
  claim: string;
  differences: Clusters;
  /** Each is a measurement of its own, such as a seed's, and not an item won or lost. */
  isMeasured?: boolean;
}

export interface Findings {
  tables: readonly Table[];
  charts: readonly (Plot | Graph)[];
  claims: readonly Claim[];
  /** Further files for the report's folder, by name. */
  files?: Readonly<Record<string, string>>;
}

export interface Study<Data = unknown> {
  about: string;
  /** The paper's tables and figures that it reruns. */
  covers: string;
  published: readonly (Table | string)[];
  caveats: readonly string[];
  /** All the work. A dry run does only this, in a lab that gives no results. */
  gather(lab: Lab): Promise<Data>;
  report(data: Data): Findings;
}

export const study = <Data>(declaration: Study<Data>): Study => declaration;

/** A published table, a row to a line, with | between its cells. */
export function printed(title: string, text: string): Table {
  const [header = [], ...rows] = text.split("\n").map((line) => line.split("|").map((cell) => cell.trim()));
  return { title, header, rows };
}
