import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { constants, homedir, setPriority, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, it } from "vitest";
import { openModel } from "../../src/index.js";
import { assistant, user } from "../../src/models/model.js";
import { openBaseModel } from "../../src/tuning/base-model.js";
import { findPython, TRAINER_FOLDER } from "../../src/tuning/python.js";
import { REPO } from "../models/local/fixtures.js";
import { cli, easyRecords, jsonLines, scratch } from "../support/cli.js";
import { withPython } from "../support/optional.js";

const TEMPLATE = `<|im_start|>{% for m in messages %}{% if m.role == 'assistant' %} {{ m.content }}<|im_end|>\
{% else %} {{ m.content }} =>{% endif %}{% endfor %}\n`;

const sentence = (thing, place) => `The ${thing} is in the ${place}.`;
const ROWS = ["ring", "key", "hat", "coin", "book", "apple"].flatMap((thing) => [
  ...["vase", "box", "bag", "drawer", "garden"].map((place) => ({
    messages: [user(sentence(thing, place)), assistant(`at ${place}`)],
  })),
  { prompt: sentence(thing, "car"), chosen: "at car", rejected: `at ${thing}` },
]);

withPython("the trainer", () => {
  let python = "";
  let baseFolder = "";
  let ownTests: Promise<{ stderr: string }>;
  beforeAll(async () => {
    python = await (await findPython()).equipped();
    const base = await openBaseModel(`local:${REPO}`, {});
    await base.fetchWeights();
    baseFolder = base.folder;
    // Training leaves a core idle while it imports and loads, so the trainer's own tests run in those gaps.
    const env = { PYTHONPATH: TRAINER_FOLDER, TOKENIZER_FOLDER: baseFolder, OMP_NUM_THREADS: "1" };
    const running = runPython(["-m", "unittest", "discover", "test/tuning/runner"], env);
    setPriority(running.child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    ownTests = running.catch((error) => error);
  });
  const runPython = (args, env = {}) =>
    promisify(execFile)(python, ["-B", ...args], { env: { ...process.env, ...env } });

  it("teaches the smallest model a task, and both engines then give the same replies", async () => {
    const cwd = scratch({
      "set/train.jsonl": jsonLines(ROWS),
      "terse.jinja": TEMPLATE,
      "items.jsonl": jsonLines(easyRecords(2)),
    });
    const flags = "--chat-template terse.jinja --top-layers 8 --max-steps 16 --batch-tokens 40 --rate 0.003 --json";
    const command = ["tune", "train", "set", "--out", "tuned", "--model", `local:${REPO}`, ...flags.split(" ")];
    const trained = await cli(command, { cwd });
    expect(trained.status, trained.stderr).toBe(0);
    expect(trained.stderr).toMatch(/16\/16 steps, loss \d/);
    const report = trained.json();
    expect(report).toMatchObject({ model: "local:tuned", base: REPO, rows: ROWS.length, steps: 16, resumedFrom: 0 });
    expect(report.loss.last).toBeLessThan(report.loss.first / 4);
    expect((await cli(command, { cwd })).json()).toEqual({ ...report, resumedFrom: 16 });

    const folder = join(cwd, "tuned");
    const files = readdirSync(folder).sort();
    expect(files).toEqual(["adapter_config.json", "adapter_model.safetensors", "chat_template.jinja", "training.json"]);
    const saved = files.map((file) => readFileSync(join(folder, file), "latin1")).join();
    expect([homedir(), tmpdir(), baseFolder].filter((path) => saved.includes(path))).toEqual([]);

    const prompts = [sentence("spoon", "kitchen"), sentence("letter", "basket"), sentence("ball", "box")];
    const [evaluated, { stdout }] = await Promise.all([
      cli(["eval", "items.jsonl", "--model", report.model, "--method", "zero-shot", "--json"], { cwd }),
      runPython(["test/tuning/generate.py", folder, baseFolder, ...prompts], { OMP_NUM_THREADS: "1" }),
    ]);
    expect(evaluated.json()).toMatchObject({ complete: true, cells: [{ scored: 2, errors: 0 }] });
    expect(JSON.parse(stdout)).toEqual(["at kitchen", "at basket", "at box"]);
    const model = await openModel(`local:${folder}`, { maxTokens: 8 });
    const replies = await Promise.all(prompts.map((prompt) => model.generate({ messages: [user(prompt)] }))).finally(
      model.close,
    );
    expect(replies.map(({ text }) => text.trim())).toEqual(JSON.parse(stdout));
  }, 600_000);

  it("passes its own tests", async () => {
    const ended = await ownTests;
    expect(ended, ended.stderr).not.toBeInstanceOf(Error);
    expect(ended.stderr).toMatch(/Ran [1-9]\d* tests/);
  }, 300_000);
});
