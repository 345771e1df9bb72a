import { distinct, sum } from "../base/lists.js";
import type { RuleCount, RuleTable } from "../beliefs/rules.js";
import { svgOf } from "./graph.js";
import { ruleGraph } from "./rule-graph.js";

export interface RuleFilter {
  step?: number;
  seen?: boolean;
  fact?: string;
}

export interface RulePair {
  /** What the whole table can be filtered by. */
  steps: number[];
  facts: string[];
  /** Those that pass the filter, and those of them that break the true rule. */
  updates: number;
  broken: number;
  /** Untitled. Null where no update passes. */
  svg: { model: string; truth: string } | null;
}

/** The true rule: believe what is seen, and otherwise keep the belief. */
const trueCurrent = ({ seen, prior, shown }: RuleCount): string | null => (seen && shown !== null ? shown : prior);

/** A model's rules, beside what the true rule does in the very same situations. */
export async function rulePair(table: RuleTable, filter: RuleFilter): Promise<RulePair> {
  const rules = table.filter((row) =>
    (["step", "seen", "fact"] as const).every((field) => (filter[field] ?? row[field]) === row[field]),
  );
  const truth = rules.map((row) => ({ ...row, current: trueCurrent(row) }));
  const total = (rows: RuleTable) => sum(rows.map(({ count }) => count));
  // Both get the same nodes in the same places, or the eye could not compare them.
  const { nodes } = ruleGraph([...rules, ...truth], "");
  const drawn = (rows: RuleTable) => {
    const own = ruleGraph(rows, "");
    const placeOf = (node: number) => nodes.indexOf(own.nodes[node] ?? "");
    return svgOf({
      title: [" "],
      nodes,
      edges: own.edges.map((edge) => ({ ...edge, from: placeOf(edge.from), to: placeOf(edge.to) })),
    });
  };
  return {
    steps: distinct(table.map(({ step }) => step)).sort((one, other) => one - other),
    facts: distinct(table.map(({ fact }) => fact)).filter(Boolean),
    updates: total(rules),
    broken: total(rules.filter((row) => row.current !== trueCurrent(row))),
    svg: rules.length > 0 ? { model: await drawn(rules), truth: await drawn(truth) } : null,
  };
}
