// A headless Chromium, for the viewer's tests, its benchmark and screenshots.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export const chromiumPath = () =>
  process.env.CHROMIUM ||
  NAMES.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name))).find(
    existsSync,
  );

export async function launchChromium() {
  const executablePath = chromiumPath();
  if (!executablePath) throw new Error("There is no Chromium on the PATH. Install it, or name it with CHROMIUM.");
  const { chromium } = await import("playwright-core");
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ];
  return chromium.launch({ executablePath, args });
}
