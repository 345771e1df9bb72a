import type { Command } from "commander";
import { examples } from "./options.js";
import { addData } from "./tune-data.js";
import { addTrain } from "./tune-train.js";

export function addTune(program: Command): void {
  const tune = program
    .command("tune")
    .description("Make training sets, and fine-tune a local model")
    .addHelpText("after", examples("tune data last --out set", "tune train set --out adapter"));
  for (const addCommand of [addData, addTrain]) addCommand(tune);
}
