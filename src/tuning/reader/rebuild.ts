import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheFolder } from "../../base/files.js";
import { hashOf } from "../../base/hash.js";
import { READER_FOLDER } from "../../models/reader.js";
import { type TuningOptions, type TuningReport, trainAdapter } from "../train.js";
import { readerRows } from "./data.js";

/** Two tokens a turn, where the base model's own template takes eleven: more than most readings have. */
const TEMPLATE =
  "<|im_start|>{% for m in messages %}{% if m.role == 'assistant' %} {{ m.content }}<|im_end|>" +
  "{% elif m.role == 'system' %} {{ m.content }}{{ '\\n' }}{% else %} {{ m.content }} =>{% endif %}{% endfor %}";

const RECIPE = {
  model: "local:HuggingFaceTB/SmolLM2-360M-Instruct",
  rank: 12,
  topLayers: 24,
  rate: 6e-4,
  batchTokens: 448,
};

const SHIPPED = ["adapter_config.json", "adapter_model.safetensors", "chat_template.jinja"];

/** Trains the reader in the cache, where it can resume, and only then replaces the shipped one. */
export async function rebuildReader(options: Partial<TuningOptions> = {}): Promise<TuningReport> {
  const rows = (await readerRows()).map((row) => `${JSON.stringify(row)}\n`).join("");
  const work = join(cacheFolder(), "reader", hashOf([rows, TEMPLATE, RECIPE]));
  const [data, chatTemplate, out] = [join(work, "rows.jsonl"), join(work, "template.jinja"), join(work, "adapter")];
  await mkdir(work, { recursive: true });
  await writeFile(data, rows);
  await writeFile(chatTemplate, TEMPLATE);
  const report = await trainAdapter(data, { ...RECIPE, chatTemplate, ...options, out });
  for (const name of SHIPPED) await copyFile(join(out, name), join(READER_FOLDER, name));
  return report;
}
