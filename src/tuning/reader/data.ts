import { fileURLToPath } from "node:url";
import { range } from "../../base/lists.js";
import { seeded, shuffled } from "../../base/random.js";
import { errandScene, generatedRules, plottedScene } from "./generated.js";
import { choiceRows, questionRow, type Row, readingRows, rulesRow } from "./rows.js";
import { readScenes, type Scene } from "./scenes.js";

export const sceneFolder = (name: "scenes" | "dev"): string =>
  fileURLToPath(new URL(`../../../reader/${name}`, import.meta.url));

interface Pass {
  /** Which generated stories it has: each pass has new ones. */
  plotted: [from: number, to: number];
  errands: [from: number, to: number];
  /** The shares that it keeps of the plain scenes, and of the late ones. */
  plain: number;
  late: number;
  /** The shares that it keeps of the rows on questions and rules, and of those on choices. */
  questions: number;
  choices: number;
  rate: number;
}

/** The kinds of scene that wait for the last pass: long sentences, a marked voice, or several events in few words. */
const LATE = ["accounts", "brief", "tales", "voices"];

/** From easy to hard. Sentences are the hardest step to learn, so the second pass is mostly of them. */
export const PASSES: readonly Pass[] = [
  { plotted: [0, 60], errands: [0, 170], plain: 1, late: 0, questions: 1, choices: 1, rate: 6e-4 },
  { plotted: [60, 75], errands: [170, 220], plain: 1, late: 0, questions: 0.2, choices: 0.4, rate: 6e-4 },
  { plotted: [75, 95], errands: [220, 360], plain: 0.2, late: 1, questions: 0.8, choices: 1, rate: 4e-4 },
];
const RULES = 70;

const between = ([from, to]: [number, number]): number[] => range(to - from).map((step) => from + step);

const shareOf = <T>(rows: readonly T[], share: number): T[] =>
  share === 1 ? [...rows] : shuffled(rows, seeded("share")).slice(0, Math.round(share * rows.length));

const distinctRows = (rows: readonly Row[]): Row[] => [
  ...new Map(rows.map((row) => [JSON.stringify(row), row])).values(),
];

async function choicesOf(scenes: readonly Scene[]): Promise<Row[]> {
  const rows = scenes.flatMap((scene) => scene.questions.map((asked) => choiceRows(scene, asked, true)));
  return (await Promise.all(rows)).flat();
}

/** The rows of one pass of the reader's training, in a seeded order. */
export async function readerRows({ plotted, errands, plain, late, questions, choices }: Pass): Promise<Row[]> {
  const all = await readScenes(sceneFolder("scenes"));
  const those = (isLate: boolean) => all.filter(({ kind }) => LATE.includes(kind) === isLate);
  const written = [...shareOf(those(false), plain), ...shareOf(those(true), late)];
  const scenes = [...written, ...between(plotted).map(plottedScene), ...between(errands).map(errandScene)];
  const asked = [
    ...scenes.flatMap((scene) => scene.questions.map((question) => questionRow(scene, question))),
    ...generatedRules(RULES).map(({ sentence, reading }) => rulesRow(sentence, reading)),
  ];
  const rows = [
    ...scenes.flatMap(readingRows),
    ...shareOf(asked, questions),
    ...shareOf(await choicesOf(written), choices),
  ];
  return shuffled(distinctRows(rows), seeded("reader"));
}
