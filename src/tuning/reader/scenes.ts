// Reads the scenes' files. reader/README.md has their format.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../../base/errors.js";
import { readText } from "../../base/files.js";
import { isWellFormed, NOTHING, questionIn } from "../../methods/ledger/notation.js";
import type { Line } from "../../methods/ledger/steps.js";

export interface Asked {
  question: string;
  reading: string;
  right: string;
  wrong: string[];
}

/** A story with its true readings. A scene with several endings gives one for each. */
export interface Scene {
  /** Such as "talk-1:40". */
  id: string;
  /** The file's name, less its number. */
  kind: string;
  lines: Line[];
  /** How many of the lines an earlier scene had too. */
  repeated: number;
  rules?: Line;
  questions: Asked[];
  /** Whether the person who `acts` had noticed the change. */
  noticed?: boolean;
}

const ARROW = " => ";

function scenesIn(text: string, file: string): Scene[] {
  const name = basename(file, ".txt");
  const scenes: Scene[] = [];
  let shared: Line[] | undefined;
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    const fault = (problem: string) => new InputError({ file, place: `line ${index + 1}`, problem });
    const start = (lines: Line[]) => {
      const id = `${name}:${index + 1}`;
      scenes.push({ id, kind: name.replace(/-\d+$/, ""), lines, repeated: lines.length, questions: [] });
    };
    const [, mark, rest = ""] = /^(?:(#|---$|[?+!-] )\s*)?(.*)$/.exec(line.trim()) ?? [];
    const [said = "", reading = ""] = rest.split(ARROW);
    const scene = scenes.at(-1);
    const asked = scene?.questions.at(-1);
    if (mark === "#") {
      shared = undefined;
      start([]);
    } else if (!mark && !rest) continue;
    else if (!scene) throw fault("a scene starts with #");
    else if (mark === "---") {
      if (shared) start([...shared]);
      shared ??= [...scene.lines];
    } else if (mark === "! ") scene.noticed = rest === "noticed";
    else if (mark === "? ") {
      if (!questionIn(reading)) throw fault(`"${reading}" is not a question's reading`);
      scene.questions.push({ question: said, reading, right: "", wrong: [] });
    } else if (!mark) {
      if (!isWellFormed(reading)) throw fault(`"${reading}" is neither "${NOTHING}" nor a list of events`);
      scene.lines.push({ sentence: said, reading });
    } else if (!asked) throw fault("a choice needs a question before it");
    else if (mark === "+ ") asked.right = rest;
    else asked.wrong.push(rest);
  }
  const lacking = scenes.find(({ questions }) => questions.some(({ right, wrong }) => !right || wrong.length === 0));
  if (lacking) throw new InputError({ file, place: lacking.id, problem: "a question lacks a right or a wrong choice" });
  return scenes;
}

export async function readScenes(folder: string): Promise<Scene[]> {
  const files = readdirSync(folder).filter((name) => name.endsWith(".txt"));
  const paths = files.sort().map((name) => join(folder, name));
  return (await Promise.all(paths.map(async (path) => scenesIn(await readText(path), path)))).flat();
}
