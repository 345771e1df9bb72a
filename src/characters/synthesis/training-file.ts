import { constants } from "node:fs";
import { access, open, rename, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError, MentalizeError, messageOf } from "../../base/errors.js";
import { sampled, seeded } from "../../base/random.js";
import { rolePlayMessages, type Situation, type Thought, thinkingSystem, thoughtText } from "../../methods/r-char.js";
import { assistant, type Message } from "../../models/model.js";
import type { TrajectoryRow } from "./stored.js";

export const trainingTurns = (situation: Situation, thought: Thought): Message[] => [
  ...rolePlayMessages(situation),
  assistant(thoughtText(thought)),
];

/** How every line of ours starts. */
const OUR_START = JSON.stringify({ messages: [thinkingSystem()] }).slice(0, -"]}".length);

async function startOf(file: string): Promise<string> {
  const handle = await open(file);
  const length = Buffer.byteLength(OUR_START);
  const { buffer } = await handle.read(Buffer.alloc(length), 0, length, 0).finally(() => handle.close());
  return buffer.toString();
}

/** Checked before anything is paid for. Resuming rewrites the file, so one of ours may be replaced, but no other. */
export async function checkTrainingFile(file: string): Promise<void> {
  const fix = "Name a new file in an existing folder.";
  await access(dirname(file), constants.W_OK).catch((cause) => {
    throw new InputError({ file, problem: "its folder is missing or cannot be written", fix, cause });
  });
  const found = await stat(file).catch(() => undefined);
  if (!found || (found.isFile() && (found.size === 0 || (await startOf(file)) === OUR_START))) return;
  throw new InputError({ file, problem: "it exists already, and was not written by synthesize", fix });
}

/** Writes the kept trajectories, or a seeded sample of them, as chat-format JSON Lines. Gives their number. */
export async function writeTrainingFile(
  rows: Iterable<TrajectoryRow>,
  file: string,
  { keep = Infinity, seed }: { keep?: number; seed: number },
): Promise<number> {
  const lines: string[] = [];
  for (const row of rows) {
    if (row.status !== "kept" || !row.situation || !row.final) continue;
    lines.push(`${JSON.stringify({ messages: trainingTurns(row.situation, row.final) })}\n`);
  }
  const chosen = sampled(lines, keep, seeded(seed, "keep"));
  const partial = `${file}.${process.pid}.partial`;
  try {
    await writeFile(partial, chosen);
    await rename(partial, file);
  } catch (cause) {
    const fix = "The run is stored: the same command writes the file, and pays for nothing again.";
    throw new MentalizeError(`could not write ${file} (${messageOf(cause)})`, { fix, cause });
  }
  return chosen.length;
}
