import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { csvOf } from "../../base/csv.js";
import { InputError, messageOf } from "../../base/errors.js";
import { svgOf } from "../../charts/graph.js";
import { plotSvg } from "../../charts/plot.js";
import type { Conducted } from "../../runs/conduct.js";
import type { Findings, Study, Table } from "../study.js";
import { markdownOf } from "./markdown.js";
import type { Verdict } from "./verdicts.js";

export interface StudyReport
  extends Pick<Study, "about" | "covers" | "published" | "caveats">,
    Pick<Conducted, "paid"> {
  study: string;
  /** The report's folder. */
  out: string;
  settings: Record<string, unknown>;
  claims: Verdict[];
  tables: readonly Table[];
  warnings: string[];
  steps: { step: string; run: string }[];
}

const RECORD = "study.json";
const OURS = /^(?:report\.md|table-\d+\.csv|chart-\d+\.svg|replies\.jsonl)$/;

const unwritable = (file: string) => (cause: unknown) => {
  throw new InputError({ file, problem: `cannot be written: ${messageOf(cause)}`, cause });
};

/** Checked before anything is paid for. An earlier report may be replaced, but nobody's own files. */
export async function claimFolder(out: string): Promise<void> {
  await mkdir(out, { recursive: true }).catch(unwritable(out));
  const taken = (await readdir(out)).find((name) => OURS.test(name) || name === RECORD);
  const record = await readFile(join(out, RECORD), "utf8").catch(() => "");
  if (!taken || record.startsWith('{\n  "study":')) return;
  const problem = "it exists already, and was not written by a study";
  throw new InputError({ file: join(out, taken), problem, fix: "Name another --out." });
}

export async function writeReport(report: StudyReport, findings: Findings): Promise<void> {
  const { out, tables } = report;
  const write = (name: string, text: string) => writeFile(join(out, name), text).catch(unwritable(join(out, name)));
  for (const name of await readdir(out)) if (OURS.test(name)) await rm(join(out, name));
  await write(RECORD, `${JSON.stringify(report, null, 2)}\n`);
  for (const [at, { header, rows }] of tables.entries()) await write(`table-${at + 1}.csv`, csvOf([header, ...rows]));
  for (const [at, chart] of findings.charts.entries())
    await write(`chart-${at + 1}.svg`, "kind" in chart ? plotSvg(chart) : await svgOf(chart));
  for (const [name, text] of Object.entries(findings.files ?? {})) await write(name, text);
  await write("report.md", markdownOf(report, findings));
}
