// How long the viewer's pages take to open in Chromium: on a large run against a small one, and while a run writes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { launchChromium } from "../scripts/browser.js";
import { CLI, itemsFile, median, newFolder, pathOf, report, timed } from "./support.js";

const ROUNDS = 7;
const [SMALL, LARGE] = [1000, 100_000];

const evaluation = (items, store) => [
  "--input-type=module",
  "-e",
  `import { evaluate } from ${JSON.stringify(pathOf("../dist/index.js"))};
   const generate = async () => ({ text: "box", stop: "end", tokens: { input: 90, output: 1 } });
   const options = ${JSON.stringify({ benchmarks: [itemsFile(items)], store })};
   console.log((await evaluate({ ...options, models: [{ id: "instant", generate }] })).run);`,
];

const ms = (value) => `${Math.round(value)} ms`;

async function pagesOf(url, run, items) {
  const { rows } = await (await fetch(`${url}/api/runs/${run}/results?offset=${items - 1}`)).json();
  return {
    overview: [`/runs/${run}`, ".whisker"],
    "last page of items": [`/runs/${run}/items?offset=${items - 50}`, ".pager"],
    item: [`/runs/${run}/item?id=${encodeURIComponent(rows[0].item)}`, ".fold"],
  };
}

export async function viewer() {
  const store = newFolder();
  const small = (await timed(evaluation(SMALL, store))).stdout.trim();
  const server = spawn(process.execPath, [CLI, "serve", "--port", "0", "--store", store]);
  const url = String(await once(server.stdout, "data")).trim();
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const opening = async ([path, drawn]) => {
      await page.goto("about:blank");
      const started = performance.now();
      await page.goto(`${url}/#${path}`);
      await page.waitForFunction((selector) => document.querySelector(selector), drawn);
      return performance.now() - started;
    };
    const smallPages = await pagesOf(url, small, SMALL);
    await opening(smallPages.overview);
    const idle = await opening(smallPages.item);

    let large;
    const writing = timed(evaluation(LARGE, store)).then(({ stdout }) => {
      large = stdout.trim();
    });
    const meanwhile = { item: [], "live items": [], "live overview": [] };
    while (!large) {
      const [{ run, done, complete }] = await (await fetch(`${url}/api/runs`)).json();
      if (!complete && done > 0) {
        meanwhile.item.push(await opening(smallPages.item));
        meanwhile["live items"].push(await opening([`/runs/${run}/items`, ".pager"]));
        meanwhile["live overview"].push(await opening([`/runs/${run}`, ".whisker"]));
        await page.goto("about:blank");
      }
      await Promise.race([writing, sleep(2000)]);
    }
    const spans = Object.entries(meanwhile).map(
      ([name, times]) => `${name}: median ${ms(median(times))}, worst ${ms(Math.max(...times))}`,
    );
    const worst = Math.max(...meanwhile.item, ...meanwhile["live items"]);
    report(
      "viewer, while a run writes",
      `items open in at most ${ms(worst)}`,
      "2 s",
      worst <= 2000,
      `${meanwhile.item.length} rounds; ${spans.join("; ")}; an item with no run writing: ${ms(idle)}`,
    );

    for (const [name, largePage] of Object.entries(await pagesOf(url, large, LARGE))) {
      const [few, many] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        few.push(await opening(smallPages[name]));
        many.push(await opening(largePage));
      }
      const ratio = median(many) / median(few);
      const detail = `${ms(median(many))} against ${ms(median(few))}; the first opening, ${ms(many[0])} against ${ms(few[0])}`;
      report(
        `viewer, ${name}`,
        `100,000 items take ${ratio.toFixed(2)} times as long as 1,000`,
        "2",
        ratio <= 2,
        detail,
      );
    }
  } finally {
    await browser.close();
    server.kill();
  }
}
