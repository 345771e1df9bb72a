import type { z } from "zod";
import { InputError } from "../base/errors.js";

/** The value as the schema reads it, or an error that names the first setting that is wrong. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, file?: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new InputError({ file, place: issue?.path.join("."), problem: issue?.message ?? result.error.message });
}
