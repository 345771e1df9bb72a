import type { z } from "zod";
import { InputError } from "./errors.js";

/** The first thing that is wrong, and where in the value. */
export function firstIssue({ issues: [issue] }: z.ZodError): string {
  return issue?.path.length ? `${issue.path.join(".")}: ${issue.message}` : `${issue?.message}`;
}

/** The value, if it has the schema's shape. */
export function checked<T>(
  schema: z.ZodType<T>,
  value: unknown,
  where: { file?: string; place?: string; fix?: string } = {},
): T {
  const result = schema.safeParse(value);
  if (!result.success) throw new InputError({ ...where, problem: firstIssue(result.error) });
  return result.data;
}
