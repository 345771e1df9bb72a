import type { Command } from "commander";
import { addRules } from "./standoff-rules.js";
import { addTrain } from "./standoff-train.js";
import { addTrials } from "./standoff-trials.js";

export function addStandoff(program: Command): void {
  const standoff = program
    .command("standoff")
    .description("train small networks in a gridworld, and read off their belief-update rules")
    .addHelpText("after", "\nExample:\n  mentalize standoff train && mentalize standoff rules last --svg rules.svg");
  for (const addCommand of [addTrials, addTrain, addRules]) addCommand(standoff);
}
