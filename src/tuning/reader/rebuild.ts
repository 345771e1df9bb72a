import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheFolder } from "../../base/files.js";
import { hashOf } from "../../base/hash.js";
import { READER_FOLDER } from "../../models/reader.js";
import { type TuningOptions, type TuningReport, trainAdapter } from "../train.js";
import { PASSES, readerRows } from "./data.js";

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

const SHIPPED = ["adapter_config.json", "adapter_model.safetensors", "chat_template.jinja"];

async function trainPass(
  rows: string,
  options: Partial<TuningOptions>,
): Promise<{ out: string; report: TuningReport }> {
  const work = join(cacheFolder(), "reader", hashOf([rows, TEMPLATE, RECIPE, options.rate, options.fromAdapter]));
  const [data, chatTemplate, out] = [join(work, "rows.jsonl"), join(work, "template.jinja"), join(work, "adapter")];
  await mkdir(work, { recursive: true });
  await writeFile(data, rows);
  await writeFile(chatTemplate, TEMPLATE);
  return { out, report: await trainAdapter(data, { ...RECIPE, chatTemplate, ...options, out }) };
}

/** Trains the reader in the cache, where it can resume, and only then replaces the shipped one. */
export async function rebuildReader(options: Partial<TuningOptions> = {}): Promise<TuningReport[]> {
  const reports: TuningReport[] = [];
  let fromAdapter: string | undefined;
  for (const pass of PASSES) {
    const rows = (await readerRows(pass)).map((row) => `${JSON.stringify(row)}\n`).join("");
    const { out, report } = await trainPass(rows, { ...options, rate: pass.rate, fromAdapter });
    reports.push(report);
    fromAdapter = out;
  }
  for (const name of SHIPPED) await copyFile(join(fromAdapter ?? "", name), join(READER_FOLDER, name));
  return reports;
}
