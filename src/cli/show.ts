import type { Command } from "commander";
import { commaList, examples, jsonOption, storeOption } from "./options.js";
import { print, printJson } from "./output.js";

interface Flags {
  store: string;
  item?: string;
  by?: string[];
  json?: boolean;
}

async function action(run: string, { item, json, ...reading }: Flags): Promise<void> {
  const { readItem, readReport } = await import("../evaluation/stored.js");
  if (item === undefined) return (await import("./views/report.js")).printReport(await readReport(run, reading), json);
  const details = await readItem(run, item, reading);
  if (json) printJson(details);
  else print((await import("./views/item.js")).itemText(details));
}

export function addShow(program: Command): void {
  program
    .command("show")
    .description("Show a run's report, or every prompt and reply of one item")
    .argument("[run]", "an id, the start of one, or last", "last")
    .option("--item <id>", "the item; `export` lists the ids")
    .option("--by <tags>", "split the report by these tags (default: order,belief)", commaList)
    .addOption(storeOption())
    .addOption(jsonOption())
    .addHelpText("after", examples("show last --by type", "show last --item tomi-2"))
    .action(action);
}
