import { closest } from "fastest-levenshtein";
import { InputError } from "./errors.js";

/** The error for a name that is not among the valid ones. It names the nearest. */
export function unknownName(kind: string, name: string, valid: readonly string[], more = ""): InputError {
  const nearest = valid.length > 0 ? `Did you mean "${closest(name.toLowerCase(), valid)}"? ` : "";
  const list = valid.length > 1 && valid.length <= 30 ? `The choices are ${valid.join(", ")}. ` : "";
  return new InputError({ problem: `unknown ${kind} "${name}"`, fix: `${nearest}${list}${more}`.trim() });
}

/** The table's entry of that name. */
export function lookUp<T>(kind: string, name: string, table: Readonly<Record<string, T>>, more?: string): T {
  if (!Object.hasOwn(table, name)) throw unknownName(kind, name, Object.keys(table), more);
  return table[name] as T;
}
