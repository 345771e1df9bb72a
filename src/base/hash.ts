import { createHash } from "node:crypto";
import { createReadStream, readdirSync, readFileSync } from "node:fs";

export const sha256 = (data: string | Uint8Array): string => createHash("sha256").update(data).digest("hex");

/** A 128-bit name for a JSON value. The order of an object's keys counts, as it does in a schema. */
export const hashOf = (value: unknown): string => sha256(JSON.stringify(value)).slice(0, 32);

/** The file's SHA-256, or another hash that `start` has begun. */
export async function hashFile(path: string, start = createHash("sha256")): Promise<string> {
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) start.update(chunk);
  return start.digest("hex");
}

/** Of the modules in one of the product's own folders. */
export function hashOfCode(folder: URL): string {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    /(?<!\.d)\.[jt]s$/.test(name),
  );
  return hashOf(files.sort().map((name) => readFileSync(new URL(name, folder), "utf8").replaceAll("\r", "")));
}
