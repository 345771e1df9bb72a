import { type Command, Option } from "commander";
import { examples, jsonOption, storeOption } from "./options.js";
import { printJson, printLines } from "./output.js";

async function action(
  run: string,
  { format, json, store }: { format: "jsonl" | "csv"; json?: boolean; store: string },
): Promise<void> {
  if (json) printJson([...(await import("../evaluation/stored.js")).readResults(run, { store })]);
  else await printLines((await import("../evaluation/export.js")).exportLines(run, format, { store }));
}

export function addExport(program: Command): void {
  program
    .command("export")
    .description("Print a row for each result of a run")
    .argument("[run]", "an id, the start of one, or last", "last")
    .addOption(new Option("--format <format>", "of the rows").choices(["jsonl", "csv"]).default("jsonl"))
    .addOption(storeOption())
    .addOption(jsonOption())
    .addHelpText("after", examples("export last --format csv > results.csv"))
    .action(action);
}
