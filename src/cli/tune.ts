import type { Command } from "commander";
import { addTrain } from "./tune-train.js";

export function addTune(program: Command): void {
  const tune = program.command("tune").description("fine-tune a local model");
  for (const addCommand of [addTrain]) addCommand(tune);
}
