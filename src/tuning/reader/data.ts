import { fileURLToPath } from "node:url";
import { range } from "../../base/lists.js";
import { seeded, shuffled } from "../../base/random.js";
import { errandScene, generatedRules, plottedScene, whetherScene } from "./generated.js";
import { choiceRows, questionRow, type Row, readingRows, rulesRow } from "./rows.js";
import { readScenes, type Scene } from "./scenes.js";

export const sceneFolder = (name: "scenes" | "dev"): string =>
  fileURLToPath(new URL(`../../../reader/${name}`, import.meta.url));

const GENERATED = { plotted: 60, errand: 170, whether: 70, rules: 70 };

const distinctRows = (rows: readonly Row[]): Row[] => [
  ...new Map(rows.map((row) => [JSON.stringify(row), row])).values(),
];

async function choicesOf(scenes: readonly Scene[]): Promise<Row[]> {
  const rows = scenes.flatMap((scene) => scene.questions.map((asked) => choiceRows(scene, asked)));
  return (await Promise.all(rows)).flat();
}

/** All that the reader is tuned on, in a seeded order. */
export async function readerRows(): Promise<Row[]> {
  const written = await readScenes(sceneFolder("scenes"));
  const generated = [...range(GENERATED.plotted).map(plottedScene), ...range(GENERATED.errand).map(errandScene)];
  const whether = range(GENERATED.whether).map(whetherScene);
  const rows = [
    ...[...written, ...generated].flatMap(readingRows),
    ...[...written, ...generated].flatMap((scene) => scene.questions.map((asked) => questionRow(scene, asked))),
    ...generatedRules(GENERATED.rules).map(({ sentence, reading }) => rulesRow(sentence, reading)),
    ...(await choicesOf([...written, ...whether])),
  ];
  return shuffled(distinctRows(rows), seeded("reader"));
}
