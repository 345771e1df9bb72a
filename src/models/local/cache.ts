import { mkdir, readFile, rename, stat, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { cacheFolder } from "../../base/files.js";
import { hashFile, hashOf } from "../../base/hash.js";

/** Models are kept under HF_HOME where the user has set it, since that is the disk that they chose for them. */
export function modelCache(): string {
  const { MENTALIZE_CACHE, HF_HOME } = process.env;
  return !MENTALIZE_CACHE && HF_HOME ? join(HF_HOME, "mentalize") : join(cacheFolder(), "models");
}

/** The JSON value kept at the path; where there is none, it is made and kept. */
export async function remembered<T>(path: string, make: () => Promise<T>): Promise<T> {
  try {
    return JSON.parse(await readFile(path, "utf8"));
  } catch {
    const value = await make();
    await mkdir(dirname(path), { recursive: true });
    await writeFile(`${path}.${process.pid}`, JSON.stringify(value));
    await rename(`${path}.${process.pid}`, path);
    return value;
  }
}

/** A large file's SHA-256, worked out again whenever the file has been touched. No program can set `ctime` back. */
export async function hashOfWeights(file: string): Promise<string> {
  const { size, ino, mtimeNs, ctimeNs } = await stat(file, { bigint: true });
  const stamp = hashOf([resolve(file), size, ino, mtimeNs, ctimeNs].map(String));
  return remembered(join(modelCache(), "hashes", stamp), () => hashFile(file));
}
