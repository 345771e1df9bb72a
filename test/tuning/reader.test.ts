import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { TESTING } from "../../src/benchmarks/stories/wording.js";
import { answerFrom } from "../../src/methods/ledger/ledger.js";
import { WORLDS } from "../../src/methods/ledger/notation.js";
import { PASSES, readerRows, rulesRows, sceneFolder } from "../../src/tuning/reader/data.js";
import { problemOf, trueQuestionOf, trueStoryOf } from "../../src/tuning/reader/rows.js";
import { readScenes } from "../../src/tuning/reader/scenes.js";
import { TRAINING } from "../../src/tuning/reader/wording.js";
import { scratch } from "../support/cli.js";
import { scripted } from "../support/scripted.js";

describe("the reader's data", () => {
  it("gives each scene's answer from its true readings, wherever the engine decides", async () => {
    const scenes = [...(await readScenes(sceneFolder("scenes"))), ...(await readScenes(sceneFolder("dev")))];
    const wrong = [];
    let decided = 0;
    for (const scene of scenes) {
      for (const asked of scene.questions) {
        const story = trueStoryOf(scene);
        const model = scripted(({ output }) => output.replies.at(-1));
        const { answer } = await answerFrom(story, trueQuestionOf(asked, story), problemOf(scene, asked), model);
        if (model.requests.length > 0) continue;
        decided++;
        if (answer !== asked.right) wrong.push(scene.id);
      }
    }
    expect(wrong).toEqual([]);
    expect(decided).toBeGreaterThan(50);
  });

  it("holds no sentence of the dev scenes, and is generated in other words than `stories`", async () => {
    const trained = new Set(
      (await Promise.all(PASSES.map(readerRows)))
        .flat()
        .flatMap(({ messages = [] }) => messages.map(({ content }) => content)),
    );
    const dev = (await readScenes(sceneFolder("dev"))).flatMap(({ lines }) => lines.map(({ sentence }) => sentence));
    expect(dev.filter((sentence) => trained.has(sentence))).toEqual([]);
    const wordsOf = ({ names, settings, phrases }) => [
      ...names,
      ...settings.map(({ room }) => room),
      ...Object.values(phrases).flatMap((ways) => ways(["A"], "B", "C")),
    ];
    expect(wordsOf(TRAINING).filter((words) => wordsOf(TESTING).includes(words))).toEqual([]);
  });

  it("holds none of the dev rules, and every reading that rules can have", () => {
    const turns = rulesRows().map(({ messages }) => messages.map(({ content }) => content));
    const dev = readFileSync("reader/dev-rules.txt", "utf8").match(/^.*(?= => )/gm);
    expect(dev.filter((rule) => turns.some(([rules]) => rules.includes(rule)))).toEqual([]);
    expect(new Set(turns.map(([, reading]) => reading))).toEqual(new Set(WORLDS));
  });

  it("names the line of a reading that is not in the notation", async () => {
    const folder = scratch({ "bad.txt": "# A scene\nAna left. => Ana leaves\nBen hid it. => Ben conceals ring\n" });
    await expect(readScenes(folder)).rejects.toThrow(/bad\.txt.*line 3.*Ben conceals ring/);
  });
});
