import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { readJson } from "../base/json.js";
import { checked } from "../base/shape.js";

const DEFAULT_FILE = "mentalize.config.json";

const Entry = z.strictObject({
  model: z.string().optional(),
  temperature: z.number().min(0).optional(),
  maxTokens: z.int().min(1).optional(),
  reasoning: z.enum(["none", "low", "medium", "high"]).optional(),
  bounded: z.boolean().optional(),
  context: z.int().min(32).optional(),
  timeout: z.number().positive().optional(),
  body: z.record(z.string(), z.unknown()).optional(),
  keyVariable: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]*$/, "give the variable's name in capitals, not the key")
    .optional(),
  prices: z.strictObject({ input: z.number().min(0), output: z.number().min(0) }).optional(),
  identity: z.string().min(1).optional(),
});
const Config = z.strictObject({ $schema: z.string().optional(), models: z.record(z.string(), Entry).default({}) });

/** A named model. Its fields are described in docs/models.md. */
export type ModelEntry = z.infer<typeof Entry>;

/** The named models of a config file; by default that of the working folder, if there is one. */
export async function namedModels(given?: string): Promise<Record<string, ModelEntry>> {
  if (given === undefined && !existsSync(DEFAULT_FILE)) return {};
  const file = given ?? DEFAULT_FILE;
  const fix = `It looks like { "models": { "NAME": { … } } }, and a model may have ${Object.keys(Entry.shape).join(", ")}.`;
  const { models } = checked(Config, await readJson(file), { file, fix });
  for (const entry of Object.values(models)) {
    // A path is relative to the file that gives it.
    const path = entry.model?.startsWith("local:") && resolve(dirname(file), entry.model.slice("local:".length));
    if (path && existsSync(path)) entry.model = `local:${path}`;
  }
  return models;
}
