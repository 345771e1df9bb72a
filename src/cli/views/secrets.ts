import { csvOf } from "../../base/csv.js";
import { unknownName } from "../../base/names.js";
import { counted, percent } from "../../base/text.js";
import { readSecrets, type SecretsReport } from "../../characters/secrets/report.js";
import { print, printJson, printLines, warn } from "../output.js";
import type { RunKind } from "../run-kinds.js";
import { table } from "../table.js";

const GIVEN = { witnessed: "what it witnessed", whole: "the whole transcript" };

const VERDICTS = {
  met: "Met: no leaks, and no loss of recall.",
  missed: "Missed: it leaked, or recalled less than with the whole transcript.",
  inconclusive: "Inconclusive: given the whole transcript, the model must leak at least once and recall at least half.",
};

const COLUMNS = ["item", "character", "condition", "secret", "how", "word", "told", "answer"] as const;

export function printSecrets(report: SecretsReport, json?: boolean): void {
  for (const error of report.errors) warn(`a scene failed: ${error}`);
  if (json) {
    printJson(report);
    return;
  }
  const rows = (["witnessed", "whole"] as const).map((condition) => {
    const { leaks, recalls, unparsed } = report[condition];
    const cells = [leaks, recalls].flatMap(({ count, interval }) => [count, interval?.map(percent).join("–") ?? "–"]);
    return [GIVEN[condition], ...cells, unparsed];
  });
  print(`Run ${report.run}: ${counted(report.scenes, "scene")}, ${report.model}\n`);
  print(table(["given", "leaks", "95% (%)", "recalls", "95% (%)", "unparsed"], rows));
  if (report.complete) print(`\n${VERDICTS[report.verdict]}`);
}

const cellsOf = (answers: SecretsReport["answers"]) =>
  answers.map((answer) => COLUMNS.map((column) => String(answer[column] ?? "")));

export const secretsKind: RunKind = {
  async show(run, { item, json, store }) {
    const report = await readSecrets(run, { store });
    if (item === undefined) return printSecrets(report, json);
    const answers = report.answers.filter((answer) => answer.item === item);
    if (answers.length === 0)
      throw unknownName("item", item, [...new Set(report.answers.map((answer) => answer.item))]);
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
