import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError, messageOf } from "./errors.js";
import { hashOf } from "./hash.js";

const RELATIVE_PATH = /["'`](\.\.?\/[^"'`\n]+)["'`]/g;

export const isModulePath = (name: string): boolean => /\.[cm]?[jt]s$/.test(name);

/** The hash of a module and of the files that it names by relative path, such as imports and prompts. */
export function hashOfModule(file: string): string {
  const sources = new Map<string, string>();
  const visit = (path: string): void => {
    if (sources.has(path) || !statSync(path, { throwIfNoEntry: false })?.isFile()) return;
    const source = readFileSync(path, "latin1");
    sources.set(path, source);
    if (!isModulePath(path)) return;
    for (const [, named = ""] of source.matchAll(RELATIVE_PATH)) visit(resolve(dirname(path), named));
  };
  visit(resolve(file));
  return hashOf([...sources.values()]);
}

/** Imports a user's module. */
export async function importModule(file: string): Promise<{ exports: Record<string, unknown>; hash: string }> {
  if (!existsSync(file)) throw new InputError({ file, problem: "there is no such file" });
  const hash = hashOfModule(file);
  try {
    // The hash gets an edited module past Node's cache.
    return { exports: await import(`${pathToFileURL(resolve(file))}?${hash}`), hash };
  } catch (cause) {
    throw new InputError({ file, problem: `the module does not load (${messageOf(cause)})`, cause });
  }
}
