import { fileURLToPath } from "node:url";
import { range, sum } from "../../base/lists.js";
import { seeded, shuffled } from "../../base/random.js";
import { generatedRules } from "./conventions.js";
import { compoundScene, errandScene, plottedScene } from "./generated.js";
import { choiceRows, questionRow, type Row, readingRows, rulesRow } from "./rows.js";
import { readScenes, type Scene } from "./scenes.js";

export const sceneFolder = (name: "scenes" | "dev"): string =>
  fileURLToPath(new URL(`../../../reader/${name}`, import.meta.url));

interface Pass {
  /** How many generated stories of each kind it has. Each pass has new ones. */
  stories: { plotted: number; errands: number; compounds?: number };
  /** What it keeps of the plain scenes and the late ones, of the rows on questions, and of those on choices. */
  shares: { plain: number; late: number; questions: number; choices: number };
  rate: number;
}

/** The kinds of scene that wait for the third pass: long sentences, a marked voice, or several events in few words. */
const LATE = ["accounts", "brief", "tales", "voices"];

/** From easy to hard. Sentences are the hardest step to learn, so the second pass is mostly of them. */
export const PASSES: readonly Pass[] = [
  { stories: { plotted: 60, errands: 170 }, shares: { plain: 1, late: 0, questions: 1, choices: 1 }, rate: 6e-4 },
  { stories: { plotted: 15, errands: 50 }, shares: { plain: 1, late: 0, questions: 0.2, choices: 0.4 }, rate: 6e-4 },
  {
    stories: { plotted: 18, errands: 115, compounds: 130 },
    shares: { plain: 0.12, late: 1, questions: 0.6, choices: 0.85 },
    rate: 4e-4,
  },
];
const RULES = 3000;

function indicesOf(pass: Pass, kind: keyof Pass["stories"]): number[] {
  const from = sum(PASSES.slice(0, PASSES.indexOf(pass)).map(({ stories }) => stories[kind] ?? 0));
  return range(pass.stories[kind] ?? 0).map((step) => from + step);
}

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
export async function readerRows(pass: Pass): Promise<Row[]> {
  const { plain, late, questions, choices } = pass.shares;
  const all = await readScenes(sceneFolder("scenes"));
  const those = (isLate: boolean) => all.filter(({ kind }) => LATE.includes(kind) === isLate);
  const written = [...shareOf(those(false), plain), ...shareOf(those(true), late)];
  const scenes = [
    ...written,
    ...indicesOf(pass, "plotted").map(plottedScene),
    ...indicesOf(pass, "errands").map(errandScene),
    ...indicesOf(pass, "compounds").map(compoundScene),
  ];
  const asked = scenes.flatMap((scene) => scene.questions.map((question) => questionRow(scene, question)));
  const rows = [
    ...scenes.flatMap(readingRows),
    ...shareOf(asked, questions),
    ...shareOf(await choicesOf(written), choices),
  ];
  return shuffled(distinctRows(rows), seeded("reader"));
}

/** The rows of the adapter that reads rules. */
export const rulesRows = (): Row[] =>
  distinctRows(generatedRules(RULES).map(({ sentence, reading }) => rulesRow(sentence, reading)));
