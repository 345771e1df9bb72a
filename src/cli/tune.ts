import type { Command } from "commander";
import { addData } from "./tune-data.js";
import { addTrain } from "./tune-train.js";

export function addTune(program: Command): void {
  const tune = program.command("tune").description("fine-tune a local model");
  for (const addCommand of [addData, addTrain]) addCommand(tune);
}
