import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, median, newFolder, report, timed } from "./support.js";

const RUNS = 3;

/** Distinct items in ToMi's wording. One label in a hundred is wrong. */
function itemsFile(count) {
  const record = (_, index) => {
    const [room, thing] = [`hall_${index}`, `ring_${index}`];
    const lines = [
      `Ana entered the ${room}`,
      `Ben entered the ${room}`,
      `The ${thing} is in the box`,
      `The box is in the ${room}`,
      "Cleo likes the plum",
      `Ana exited the ${room}`,
      "Cleo entered the porch",
      `Ben moved the ${thing} to the vase`,
      `The vase is in the ${room}`,
    ];
    return JSON.stringify({
      story: lines.map((line, at) => `${at + 1} ${line}.`).join("\n"),
      question: `Where does Ben think that Ana searches for the ${thing}?`,
      choices: index % 2 ? ["box", "vase"] : ["vase", "box"],
      answer: index % 100 ? "box" : "vase",
    });
  };
  const file = join(newFolder(), "items.jsonl");
  writeFileSync(file, Array.from({ length: count }, record).join("\n"));
  return file;
}

async function secondsFor(count) {
  const file = itemsFile(count);
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const { stdout, seconds } = await timed([CLI, "data", "audit", file, "--json"]);
    const { read, suspects } = JSON.parse(stdout);
    if (read !== count || suspects.length !== count / 100) throw new Error(`The audit of ${count} items is wrong`);
    times.push(seconds);
  }
  return median(times);
}

export async function audit() {
  const [small, large] = [await secondsFor(1000), await secondsFor(10_000)];
  const detail = `10,000 items in ${large.toFixed(2)} s, 1,000 in ${small.toFixed(2)} s`;
  report("audit", `${(large / small).toFixed(1)} times the time`, "11", large / small <= 11, detail);
}
