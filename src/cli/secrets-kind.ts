import { csvOf } from "../base/csv.js";
import { InputError } from "../base/errors.js";
import { distinct } from "../base/lists.js";
import { unknownName } from "../base/names.js";
import { readSecrets, type SecretsReport } from "../characters/secrets/report.js";
import { print, printJson, printLines } from "./output.js";
import type { RunKind } from "./run-kinds.js";
import { table } from "./table.js";
import { printSecrets } from "./views/secrets.js";

const COLUMNS = ["item", "character", "condition", "secret", "how", "word", "told", "answer"] as const;

const cellsOf = (answers: SecretsReport["answers"]) =>
  answers.map((answer) => COLUMNS.map((column) => String(answer[column] ?? "")));

export const secretsKind: RunKind = {
  async show(run, { item, by, json, store }) {
    if (by) throw new InputError({ problem: "--by splits an evaluation, and this run is a check of secrets" });
    const report = await readSecrets(run, { store });
    if (item === undefined) return printSecrets(report, json);
    const answers = report.answers.filter((answer) => answer.item === item);
    if (answers.length === 0) throw unknownName("item", item, distinct(report.answers.map((answer) => answer.item)));
    if (json) printJson(answers);
    else print(table(COLUMNS, cellsOf(answers)));
  },
  async export(run, { format, json, store }) {
    const { answers } = await readSecrets(run, { store });
    if (json) printJson(answers);
    else if (format === "csv") await printLines([csvOf([COLUMNS, ...cellsOf(answers)])]);
    else await printLines(answers.map((answer) => `${JSON.stringify(answer)}\n`));
  },
};
