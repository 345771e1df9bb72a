import { type Command, Option } from "commander";
import { InputError } from "../base/errors.js";
import { examples, jsonOption, storeOption } from "./options.js";
import { printLines } from "./output.js";
import { namedRun } from "./run-kinds.js";

type Flags = { format: "jsonl" | "csv" | "html"; json?: boolean; store: string };

async function action(run: string, { format, ...flags }: Flags): Promise<void> {
  if (format === "html") {
    if (flags.json) throw new InputError({ problem: "--json does not go with --format html" });
    return printLines([await (await import("../server/html-report.js")).htmlReport(run, flags)]);
  }
  const { id, kind } = await namedRun(run, flags.store);
  await kind.export(id, { ...flags, format });
}

export function addExport(program: Command): void {
  program
    .command("export")
    .description("Print a row for each result of a run, or a report to send")
    .argument("[run]", "an id, the start of one, or last", "last")
    .addOption(
      new Option("--format <format>", "html is one self-contained report")
        .choices(["jsonl", "csv", "html"])
        .default("jsonl"),
    )
    .addOption(storeOption())
    .addOption(jsonOption())
    .addHelpText("after", examples("export last --format csv > results.csv", "export last --format html > report.html"))
    .action(action);
}
