import { readFile } from "node:fs/promises";
import { groupBy } from "../../base/lists.js";
import { type AskOptions, ask } from "../../evaluation/ask.js";
import { answerFrom } from "../../methods/ledger/ledger.js";
import { worldText } from "../../methods/ledger/notation.js";
import { readRules, readStory } from "../../methods/ledger/reading.js";
import type { Method } from "../../methods/method.js";
import { Unparsed } from "../../models/faults.js";
import type { OpenModel } from "../../models/model.js";
import { openModel } from "../../models/open.js";
import { READER } from "../../models/reader.js";
import { sceneFolder } from "./data.js";
import { choiceRows, problemOf, trueQuestionOf, trueStoryOf } from "./rows.js";
import { type Asked, readScenes, type Scene } from "./scenes.js";

export const FAULTS = ["reading", "question", "engine", "last choice"] as const;

export interface Checked {
  scene: Scene;
  asked: Asked;
  readings?: readonly string[];
  /** Absent where the answer is right. */
  fault?: (typeof FAULTS)[number];
}

/** Finds the step at fault by putting the true readings in place of the model's. */
async function checkOne(scene: Scene, asked: Asked, model: OpenModel, store?: string): Promise<Checked> {
  const answerBy = (method: string | Method) =>
    ask(problemOf(scene, asked), { model, method, store }).catch((error) => {
      if (!(error instanceof Unparsed)) throw error;
    });
  const isRight = async (method: Method) => (await answerBy(method))?.answer === asked.right;
  const given = await answerBy("ledger");
  const checked = { scene, asked, readings: given?.readings };
  if (given?.answer === asked.right) return checked;

  const truth = trueStoryOf(scene);
  if (!(await isRight((problem, actor) => answerFrom(truth, trueQuestionOf(asked, truth), problem, actor)))) {
    return { ...checked, fault: (await choiceRows(scene, asked)).length > 0 ? "last choice" : "engine" };
  }
  const readWell = await isRight(async (problem, actor) => {
    const story = await readStory(problem, actor);
    return answerFrom(story, trueQuestionOf(asked, story), problem, actor);
  });
  return { ...checked, fault: readWell ? "question" : "reading" };
}

/** A model's results on the dev scenes, by their file. */
export async function checkReader({ model = READER, store }: AskOptions = {}): Promise<Map<string, Checked[]>> {
  const opened = await openModel(model);
  const results: Checked[] = [];
  try {
    for (const scene of await readScenes(sceneFolder("dev"))) {
      for (const asked of scene.questions) results.push(await checkOne(scene, asked, opened, store));
    }
  } finally {
    await opened.close();
  }
  return groupBy(results, ({ scene }) => scene.kind);
}

const DEV_RULES = new URL("../../../reader/dev-rules.txt", import.meta.url);

/** How a model reads each of the dev rules, beside the true reading. */
export async function checkRules(model = READER): Promise<{ rules: string; read: string; truth: string }[]> {
  const opened = await openModel(model);
  const results = [];
  try {
    for (const line of (await readFile(DEV_RULES, "utf8")).trim().split("\n")) {
      const [rules = "", truth = ""] = line.trim().split(" => ");
      results.push({ rules, read: worldText(await readRules(rules, opened)), truth });
    }
  } finally {
    await opened.close();
  }
  return results;
}
