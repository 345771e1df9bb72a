// The reader's time on a story, and on one ten times as long.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateStories } from "../dist/index.js";
import { sentencesOf } from "../dist/problems/sentences.js";
import { evaluated, newFolder, report } from "./support.js";

const SHORT = 16;

/** The whole command, on one story of that many generated sentences. */
async function secondsFor(count) {
  const items = generateStories({ count: 200, seed: 1 }).filter((_, index) => index % 2 === 0);
  const sentences = items.flatMap(({ problem }) => sentencesOf(problem.story).sentences);
  const [{ problem, gold }] = items;
  const file = join(newFolder(), "story.jsonl");
  writeFileSync(file, JSON.stringify({ ...problem, story: sentences.slice(0, count).join(" "), answer: gold }));
  return (await evaluated(file, "--method", "ledger")).seconds;
}

export async function ledger() {
  await secondsFor(1); // fetches and converts the model
  // Start-up is left out, since it would flatter the ratio.
  const startup = await secondsFor(1);
  const netSeconds = async (count) => (((await secondsFor(count)) - startup) * count) / (count - 1);
  const [short, long] = [await netSeconds(SHORT), await netSeconds(10 * SHORT)];
  const detail = `${long.toFixed(0)} s for ${10 * SHORT} sentences against ${short.toFixed(1)} s for ${SHORT}, less a start-up of ${startup.toFixed(1)} s`;
  report("ledger", `${(long / short).toFixed(1)} times the time`, "12", long / short <= 12, detail);
}
