import { Option } from "commander";
import { wholeNumber } from "./options.js";
import { note } from "./output.js";

export const noteCharacterModel = (): void =>
  note("Using SmolLM2-1.7B, whose first use downloads 3.4 GB. Name another model with --model.");

export const thinkingOption = (): Option =>
  new Option(
    "--thinking-tokens <n>",
    "open the thinking for the model, and end it after this many (default: 60 for local: models)",
  ).argParser(wholeNumber(1));
