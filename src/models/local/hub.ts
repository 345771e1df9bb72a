import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { closest, distance } from "fastest-levenshtein";
import { type Checksum, download, matches, type Preparing } from "../../base/download.js";
import { InputError, MentalizeError, messageOf } from "../../base/errors.js";
import { hashOfWeights, modelCache, remembered } from "./cache.js";

/** The models that the docs name, at the commits that their figures come from. */
const PINNED: Record<string, string> = {
  "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
  "HuggingFaceTB/SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
  "HuggingFaceTB/SmolLM2-1.7B-Instruct": "31b70e2e869a7173562077fd711b654946d38674",
};
const OFFLINE = "Check the network and HF_ENDPOINT, or name a model on this machine: --model local:FILE.gguf.";

interface HubFile {
  path: string;
  checksum: Checksum;
}

export interface Repository {
  /** Where its files are kept. */
  folder: string;
  paths: string[];
  /** Downloads those that are not there yet, and checks all. */
  fetch(paths: readonly string[]): Promise<void>;
}

const hubUrl = (): string => (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");

function accessToken(): string | undefined {
  const saved = join(process.env.HF_HOME || join(homedir(), ".cache", "huggingface"), "token");
  return process.env.HF_TOKEN || (existsSync(saved) ? readFileSync(saved, "utf8").trim() : undefined);
}

async function listing(repo: string, revision: string): Promise<HubFile[]> {
  const { HubApiError, listFiles } = await import("@huggingface/hub");
  const files: HubFile[] = [];
  try {
    const entries = listFiles({ repo, revision, recursive: true, hubUrl: hubUrl(), accessToken: accessToken() });
    for await (const { type, path, lfs, oid = "" } of entries) {
      const inside = !path.split(/[/\\]/).includes("..");
      if (type === "file" && inside) files.push({ path, checksum: lfs ? { sha256: lfs.oid } : { gitBlob: oid } });
    }
    return files;
  } catch (cause) {
    if (!(cause instanceof HubApiError && [401, 403, 404].includes(cause.statusCode))) {
      throw new MentalizeError(`could not reach ${hubUrl()} for ${repo} (${messageOf(cause)})`, {
        fix: OFFLINE,
        cause,
      });
    }
    const nearest = closest(repo, Object.keys(PINNED));
    const guess = nearest !== repo && distance(repo, nearest) < 15 ? `Did you mean "local:${nearest}"? ` : "";
    const problem = `"${repo}" is no file or folder, and the hub has no such model at ${revision} (${cause.statusCode})`;
    throw new InputError({ problem, fix: `${guess}A private or gated model needs HF_TOKEN.`, cause });
  }
}

/** A model repository. Its listing is kept, so it stays the same and needs no network after its first use. */
export async function openRepository(
  repo: string,
  wanted: string | undefined,
  preparing: Preparing,
): Promise<Repository> {
  const revision = wanted ?? PINNED[repo] ?? "main";
  const folder = join(modelCache(), "hub", repo, encodeURIComponent(revision));
  const files = await remembered(join(folder, ".listing.json"), () => listing(repo, revision));

  async function fetchOne({ path: name, checksum }: HubFile): Promise<void> {
    const path = join(folder, name);
    const token = accessToken();
    const headers = token ? { authorization: `Bearer ${token}` } : undefined;
    const url = `${hubUrl()}/${repo}/resolve/${encodeURIComponent(revision)}/${encodeURI(name)}`;
    await download({ url, path, checksum, headers, fix: OFFLINE, ...preparing });
    const intact =
      "sha256" in checksum ? (await hashOfWeights(path)) === checksum.sha256 : await matches(path, checksum);
    if (!intact)
      throw new InputError({ file: path, problem: "the file is damaged", fix: "Delete it to download it again." });
  }

  return {
    folder,
    paths: files.map(({ path }) => path),
    async fetch(paths) {
      for (const file of files) if (paths.includes(file.path)) await fetchOne(file);
    },
  };
}
