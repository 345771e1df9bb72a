import { type Command, Option } from "commander";
import { examples, jsonOption, storeOption } from "./options.js";
import { namedRun } from "./run-kinds.js";

async function action(run: string, flags: { format: "jsonl" | "csv"; json?: boolean; store: string }): Promise<void> {
  const { id, kind } = await namedRun(run, flags.store);
  await kind.export(id, flags);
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
