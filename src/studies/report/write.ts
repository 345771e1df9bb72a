import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { csvOf } from "../../base/csv.js";
import { InputError, messageOf } from "../../base/errors.js";
import { svgOf } from "../../charts/graph.js";
import { plotSvg } from "../../charts/plot.js";
import { markdownText } from "../../evaluation/comparison-formats.js";
import type { Conducted } from "../../runs/conduct.js";
import type { Findings, Study, Table } from "../study.js";
import { type Verdict, verdictTable } from "./verdicts.js";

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

const HOW_TESTED =
  'Each claim is a two-sided sign-flip test of paired differences, by story, character or seed, at 5% after Holm\'s correction. "Not shown" does not mean that there is no effect. The 95% intervals are uncorrected, and too wide where a few pairs differ by little.';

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

function tableMarkdown({ title, header, rows }: Table): string {
  const line = (cells: readonly unknown[]) => `| ${cells.map((cell) => markdownText(String(cell))).join(" | ")} |`;
  return [`**${markdownText(title)}**\n`, line(header), line(header.map(() => "---")), ...rows.map(line)].join("\n");
}

const section = (title: string, parts: readonly string[]) => (parts.some(Boolean) ? [`## ${title}`, ...parts] : []);
const list = (texts: readonly string[]) => texts.map((text) => `- ${markdownText(text)}`).join("\n");

function markdownOf(report: StudyReport, { charts }: Findings): string {
  const { study, about, covers, settings, claims, tables, published, caveats, warnings, steps } = report;
  const given = Object.entries(settings).map(([name, value]) => `${name}: ${[value].flat().join(", ")}`);
  const images = charts.map(({ title }, at) => `![${markdownText([title].flat()[0] ?? "")}](chart-${at + 1}.svg)`);
  const papers = published.map((one) => (typeof one === "string" ? markdownText(one) : tableMarkdown(one)));
  return `${[
    `# ${study}`,
    markdownText(`${about}. Reruns ${covers}.`),
    ...section("Warnings", [list(warnings)]),
    ...section("Findings", claims.length > 0 ? [tableMarkdown(verdictTable(claims)), HOW_TESTED] : []),
    ...section("Measured", [...tables.map(tableMarkdown), ...images]),
    ...section("Published", papers),
    ...section("Caveats", [list(caveats)]),
    ...section("Settings and runs", [list([...given, ...steps.map(({ step, run }) => `${step}: ${run}`)])]),
  ].join("\n\n")}\n`;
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
