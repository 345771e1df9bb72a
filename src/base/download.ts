import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, rm, stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { MentalizeError, messageOf } from "./errors.js";
import { hashFile } from "./hash.js";

/** Hubs give large files a SHA-256, and small ones only their id in git. */
export type Checksum = { sha256: string } | { gitBlob: string };

/** Slow preparation, such as a download, reports how far it is. */
export type OnPrepare = (step: { what: string; done: number; total: number; unit: string }) => void;

export interface Preparing {
  onPrepare?: OnPrepare;
  signal?: AbortSignal;
}

export async function matches(path: string, checksum: Checksum): Promise<boolean> {
  if ("sha256" in checksum) return (await hashFile(path)) === checksum.sha256;
  const { size } = await stat(path);
  return (await hashFile(path, createHash("sha1").update(`blob ${size}\0`))) === checksum.gitBlob;
}

interface Download extends Preparing {
  url: string;
  path: string;
  checksum: Checksum;
  headers?: Record<string, string>;
  /** What the user can do when it cannot be fetched. */
  fix: string;
}

async function fetchTo(savePath: string, { url, path, headers, onPrepare, signal }: Download): Promise<void> {
  const { downloadFile } = await import("ipull");
  const retry = { retries: 3, minTimeout: 200, maxTimeout: 2000 };
  const transfer = await downloadFile({ url, savePath, headers, retry });
  transfer.on("progress", ({ transferredBytes, totalBytes }) => {
    const [done, total] = [Math.ceil(transferredBytes / 1e6), Math.ceil(totalBytes / 1e6)];
    if (total > 5) onPrepare?.({ what: `Downloading ${basename(path)}`, done, total, unit: "MB" });
  });
  const stop = () => void transfer.close();
  signal?.throwIfAborted();
  signal?.addEventListener("abort", stop);
  await transfer.download().finally(() => signal?.removeEventListener("abort", stop));
  signal?.throwIfAborted();
}

/** Fetches a file unless it is there. It resumes a broken transfer, and gives the file its name only once checked. */
export async function download(file: Download): Promise<void> {
  const { url, path, checksum, fix, signal } = file;
  if (existsSync(path)) return;
  await mkdir(dirname(path), { recursive: true });
  const unchecked = `${path}.unchecked`;
  try {
    await fetchTo(unchecked, file);
    if (await matches(unchecked, checksum)) return await rename(unchecked, path);
  } catch (cause) {
    signal?.throwIfAborted();
    if (existsSync(path)) return; // another process finished it
    throw new MentalizeError(`could not download ${url} (${messageOf(cause).split("\n")[0]})`, { fix, cause });
  }
  await rm(unchecked);
  throw new MentalizeError(`the download of ${url} does not match its hash, and was discarded`, {
    fix: "Run the command again.",
  });
}
