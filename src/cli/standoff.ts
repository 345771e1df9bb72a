import type { Command } from "commander";
import { examples } from "./options.js";
import { addRules } from "./standoff-rules.js";
import { addTrain } from "./standoff-train.js";
import { addTrials } from "./standoff-trials.js";

export function addStandoff(program: Command): void {
  const standoff = program
    .command("standoff")
    .description("Train small networks in a gridworld, and read off their belief-update rules")
    .addHelpText("after", examples("standoff train", "standoff rules last --svg rules.svg"));
  for (const addCommand of [addTrials, addTrain, addRules]) addCommand(standoff);
}
