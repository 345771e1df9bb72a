import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheFolder } from "../../base/files.js";
import { hashOf } from "../../base/hash.js";
import { RULES_ADAPTER } from "../../methods/ledger/steps.js";
import { READER_FOLDER } from "../../models/reader.js";
import { type TuningOptions, type TuningReport, trainAdapter } from "../train.js";
import { PASSES, readerRows, rulesRows } from "./data.js";
import type { Row } from "./rows.js";

/** Two tokens a turn, where the base model's own template takes eleven: more than most readings have. */
const TEMPLATE =
  "<|im_start|>{% for m in messages %}{% if m.role == 'assistant' %} {{ m.content }}<|im_end|>" +
  "{% elif m.role == 'system' %} {{ m.content }}{{ '\\n' }}{% else %} {{ m.content }} =>{% endif %}{% endfor %}";

const RECIPE = {
  model: "local:HuggingFaceTB/SmolLM2-360M-Instruct",
  rank: 12,
  topLayers: 24,
  batchTokens: 448,
};

/** Among the other steps' rows, those on rules were too few to be learned. So they have a small adapter of their own. */
const RULES_RECIPE = { rank: 3, topLayers: 18, batchTokens: 320, rate: 2e-3 };

const SHIPPED = ["adapter_config.json", "adapter_model.safetensors", "chat_template.jinja"];

async function trainPass(
  rows: readonly Row[],
  recipe: Partial<TuningOptions>,
  options: Partial<TuningOptions>,
): Promise<{ out: string; report: TuningReport }> {
  const work = join(cacheFolder(), "reader", hashOf([rows, TEMPLATE, RECIPE, recipe]));
  const [data, chatTemplate, out] = [join(work, "rows.jsonl"), join(work, "template.jinja"), join(work, "adapter")];
  await mkdir(work, { recursive: true });
  await writeFile(data, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  await writeFile(chatTemplate, TEMPLATE);
  return { out, report: await trainAdapter(data, { ...RECIPE, chatTemplate, ...options, ...recipe, out }) };
}

async function ship(adapter: string, folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const name of SHIPPED) await copyFile(join(adapter, name), join(folder, name));
}

/** Trains the reader in the cache, where it can resume, and only then replaces the shipped one. */
export async function rebuildReader(options: Partial<TuningOptions> = {}): Promise<TuningReport[]> {
  const reports: TuningReport[] = [];
  let fromAdapter: string | undefined;
  for (const pass of PASSES) {
    const { out, report } = await trainPass(await readerRows(pass), { rate: pass.rate, fromAdapter }, options);
    reports.push(report);
    fromAdapter = out;
  }
  const rules = await trainPass(rulesRows(), RULES_RECIPE, options);
  await ship(fromAdapter ?? "", READER_FOLDER);
  await ship(rules.out, join(READER_FOLDER, RULES_ADAPTER));
  return [...reports, rules.report];
}
