import { fileURLToPath } from "node:url";
import { range } from "../../base/lists.js";
import { seeded, shuffled } from "../../base/random.js";
import { errandScene, generatedRules, plottedScene, whetherScene } from "./generated.js";
import { choiceRows, questionRow, type Row, readingRows, rulesRow } from "./rows.js";
import { readScenes, type Scene } from "./scenes.js";

export const sceneFolder = (name: "scenes" | "dev"): string =>
  fileURLToPath(new URL(`../../../reader/${name}`, import.meta.url));

interface Pass {
  /** Which generated stories it has: each pass has new ones. */
  plotted: [from: number, to: number];
  errands: [from: number, to: number];
  /** The shares that it keeps of the rows on questions and rules, and of those on choices. */
  questions: number;
  choices: number;
}

/** Sentences are the hardest to learn, so the second pass is mostly of them. */
export const PASSES: readonly Pass[] = [
  { plotted: [0, 60], errands: [0, 170], questions: 1, choices: 1 },
  { plotted: [60, 75], errands: [170, 220], questions: 0.2, choices: 0.4 },
];
const WHETHER = 70;
const RULES = 70;

const between = ([from, to]: [number, number]): number[] => range(to - from).map((step) => from + step);

const shareOf = (rows: readonly Row[], share: number): Row[] =>
  share === 1 ? [...rows] : shuffled(rows, seeded("share")).slice(0, Math.round(share * rows.length));

const distinctRows = (rows: readonly Row[]): Row[] => [
  ...new Map(rows.map((row) => [JSON.stringify(row), row])).values(),
];

async function choicesOf(scenes: readonly Scene[]): Promise<Row[]> {
  const rows = scenes.flatMap((scene) => scene.questions.map((asked) => choiceRows(scene, asked)));
  return (await Promise.all(rows)).flat();
}

/** The rows of one pass of the reader's training, in a seeded order. */
export async function readerRows({ plotted, errands, questions, choices }: Pass): Promise<Row[]> {
  const written = await readScenes(sceneFolder("scenes"));
  const scenes = [...written, ...between(plotted).map(plottedScene), ...between(errands).map(errandScene)];
  const asked = [
    ...scenes.flatMap((scene) => scene.questions.map((question) => questionRow(scene, question))),
    ...generatedRules(RULES).map(({ sentence, reading }) => rulesRow(sentence, reading)),
  ];
  const rows = [
    ...scenes.flatMap(readingRows),
    ...shareOf(asked, questions),
    ...shareOf(await choicesOf([...written, ...range(WHETHER).map(whetherScene)]), choices),
  ];
  return shuffled(distinctRows(rows), seeded("reader"));
}
