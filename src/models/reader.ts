import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { parseJson } from "../base/json.js";
import { checked } from "../base/shape.js";

/** The name of the model that is tuned for `ledger`, and shipped in the package. */
export const READER = "reader";
export const READER_FOLDER = fileURLToPath(new URL("../../reader/adapter", import.meta.url));

/** In a tuned model's folder: what it was tuned for, on which stories, and which subfolders hold further adapters. */
export const TUNING_FILE = "mentalize.json";

export const Tuning = z.object({
  tunedFor: z.string().optional(),
  stories: z.array(z.string()).optional(),
  subadapters: z.array(z.string()).optional(),
});

export function tuningOf(folder: string): z.infer<typeof Tuning> {
  const file = join(folder, TUNING_FILE);
  return existsSync(file) ? checked(Tuning, parseJson(readFileSync(file, "utf8"), file), { file }) : {};
}
