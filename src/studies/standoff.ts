import { groupBy } from "../base/lists.js";
import { meanOrNull } from "../benchmarks/benchmark.js";
import { ruleGraph } from "../charts/rule-graph.js";
import type { Scores } from "../standoff/scores.js";
import type { TrainOptions, TrainResult } from "../standoff/train.js";
import type { Trained } from "./lab/lab.js";
import { bracketed, points } from "./report/figures.js";
import { study } from "./study.js";

/** The fewest at which four corrected sign-flip tests can reach 5%. */
const SEEDS = 8;

const TRAININGS: Record<string, TrainOptions> = {
  "": { networks: ["transformer", "gated", "gated:no-gate", "gated:write-sees-vision", "gru"] },
  ", swap": { networks: ["transformer"], swap: true },
  ", shift": { networks: ["transformer"], shift: true },
  ", leaky": { networks: ["transformer"], leaky: true },
};

const MEASURES = ["test", "held", "heldBeliefs", "egocentric", "egocentricFirst", "asymmetry", "temporal"] as const;

type Figure = [network: string, measure: keyof Scores];

function spreadOf(seeds: readonly TrainResult[], measure: keyof Scores) {
  const values = seeds.flatMap((result) => result[measure] ?? []);
  const interval = values.length > 1 ? ([Math.min(...values), Math.max(...values)] as [number, number]) : null;
  return { y: meanOrNull(values), interval };
}

export const standoff = study({
  about: "Networks' belief-update rules in the gridworld, and what mends them",
  covers: "the Standoff paper's accuracies, failure modes and rule graphs",
  published: [
    "The transformer is over 99.5% right on trials like those it was trained on, and about 75% on held-out false beliefs. It follows about half of the hidden events, and its rules differ by treat and by step. A treat swap removed the first difference, and a time shift lessened the second.",
  ],
  caveats: [
    "The paper judges failure modes by eye. The measures, the trials and the strict split are ours.",
    "Without --paper, the transformer gets a fortieth of the published samples. The swap removes the asymmetry by construction, and the gated cell has much of the rule built in.",
    `The claims are paired by seed, and none can hold with fewer than ${SEEDS}. The paper has 5.`,
  ],
  async gather(lab) {
    const trained: Trained[] = [];
    for (const [variant, training] of Object.entries(TRAININGS)) {
      for (const report of await lab.standoff({ ...training, seeds: lab.options.repeats ?? SEEDS }))
        trained.push({ ...report, results: report.results.map((one) => ({ ...one, network: one.network + variant })) });
    }
    return trained;
  },
  report(trained) {
    const { baseline, hiddenRules } = trained[0] as Trained;
    const networks = groupBy(
      trained.flatMap(({ results }) => results),
      ({ network }) => network,
    );
    const above = (claim: string, [one, oneMeasure]: Figure, [other, otherMeasure]: Figure) => ({
      claim,
      differences: (networks.get(one) ?? []).flatMap((result) => {
        const [ours, theirs] = [
          result[oneMeasure],
          networks.get(other)?.find(({ seed }) => seed === result.seed)?.[otherMeasure],
        ];
        return typeof ours === "number" && typeof theirs === "number" ? [[ours - theirs]] : [];
      }),
    });
    const bars = (title: string, measures: readonly (keyof Scores)[]) => ({
      ...{ kind: "bars" as const, title, y: "Share: mean and range of the seeds" },
      marks: [...networks].flatMap(([series, seeds]) => measures.map((x) => ({ series, x, ...spreadOf(seeds, x) }))),
    });
    const rows = [...networks].map(([network, seeds]) => [
      network,
      ...MEASURES.map((measure) => spreadOf(seeds, measure)).map(({ y, interval }) => points(y) + bracketed(interval)),
    ]);
    const title = `Mean and range of the seeds, in %. Always taking the large treat gets ${points(baseline)} on held`;
    return {
      tables: [{ title, header: ["network", ...MEASURES], rows }],
      charts: [
        bars("Accuracy", MEASURES.slice(0, 3)),
        bars("Failure modes, best at 0", MEASURES.slice(3)),
        ruleGraph(hiddenRules, "The first transformer: the opponent's belief on hidden events"),
      ],
      claims: [
        above("the transformer is worse on held-out false beliefs", ["transformer", "test"], ["transformer", "held"]),
        above("the treat swap lowers asymmetry", ["transformer", "asymmetry"], ["transformer, swap", "asymmetry"]),
        above(
          "the time shift lowers temporal variance",
          ["transformer", "temporal"],
          ["transformer, shift", "temporal"],
        ),
        above("the gated cell beats the transformer on held", ["gated", "held"], ["transformer", "held"]),
      ],
    };
  },
});
