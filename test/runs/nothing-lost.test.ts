import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { seeded } from "../../src/base/random.js";
import { evaluate } from "../../src/index.js";
import { cli, easyRecords, jsonLines, parseLines, scratch, start } from "../support/cli.js";
import { onLinux } from "../support/optional.js";
import { completion, easyServer, send, serve } from "../support/server.js";

const project = (count, files = {}) => scratch({ "items.jsonl": jsonLines(easyRecords(count)), ...files });
const evalArgs = ({ model }, ...more) => ["eval", "items.jsonl", "--model", model, "--json", ...more];
const scores = ({ cells }) =>
  cells.map(({ n, scored, unparsed, errors, accuracy, interval, calls, tokens }) => ({
    n,
    scored,
    unparsed,
    errors,
    accuracy,
    interval,
    calls,
    tokens,
  }));
const storeFile = (cwd) => join(cwd, ".mentalize", "store.sqlite");

describe("faults", () => {
  const FAULTS = [
    (response) => send(response, 500, { error: { message: "Internal error" } }),
    (response) => send(response, 429, { error: { message: "Slow down" } }, { "retry-after-ms": "20" }),
    (response) => response.destroy(),
    () => {}, // hangs
    (response) =>
      response.writeHead(200, { "content-length": 999 }).write('{"choices": [{"mess', () => response.destroy()),
    (response) => send(response, 200, JSON.stringify(completion("box")).slice(0, -30)),
    (response) => send(response, 200, "<html>Please wait</html>", { "content-type": "text/html" }),
    (response) => send(response, 502, "<html>Bad gateway</html>", { "content-type": "text/html" }),
    (response) => send(response, 200, { choices: [] }),
    (response) => send(response, 200, { choices: [{ message: { content: "" }, finish_reason: null }] }),
  ];

  it("in one call of ten leave a run complete, with the scores of a clean one", async () => {
    const random = seeded(7);
    let faults = 0;
    const flaky = await easyServer((_, response) => random() < 0.1 && [FAULTS[faults++ % FAULTS.length](response)]);
    const args = ["--method", "zero-shot,roletom", "--timeout", "2"];
    const [rough, clean] = [
      await cli(evalArgs(flaky, ...args), { cwd: project(100) }),
      await cli(evalArgs(await easyServer(), ...args), { cwd: project(100) }),
    ];
    expect([rough.status, rough.json().complete, faults > 3 * FAULTS.length]).toEqual([0, true, true]);
    expect(scores(rough.json())).toEqual(scores(clean.json()));
    expect(clean.json().cells[0].accuracy).toBe(0.8);
  });

  it("that fail an item leave it unscored and unlogged, and a resume tries just that again", async () => {
    let broken = true;
    const tooLong = { error: { message: "too long", code: "context_length_exceeded" } };
    const server = await easyServer(
      ({ body }, response) => broken && body.messages[0].content.includes("Story 3:") && [send(response, 400, tooLong)],
    );
    const cwd = project(5);
    const first = await cli(evalArgs(server), { cwd });
    expect([first.status, first.json()]).toMatchObject([
      1,
      { complete: false, cells: [{ n: 5, scored: 4, errors: 1, accuracy: 0.75 }] },
    ]);
    expect(first.stderr).toMatch(/Item i3: the prompt is too long.*Raise/);
    broken = false;
    expect((await cli(evalArgs(server), { cwd })).json()).toMatchObject({
      run: first.json().run,
      complete: true,
      cells: [{ calls: 5, cachedCalls: 4, accuracy: 0.8 }],
    });
    expect(server.requests).toHaveLength(6);
  });

  it("such as a bad key stop the run at once, keep what is done, and never store or show the key", async () => {
    const env = { MENTALIZE_API_KEY: "sk-0123456789abcdef" };
    const server = await easyServer(
      ({ headers }, response, count) =>
        count > 6 && [send(response, 401, { error: { message: `Bad key: ${headers.authorization}` } })],
    );
    const cwd = project(200);
    const { status, stdout, stderr, json } = await cli(evalArgs(server, "--concurrency", "1"), { cwd, env });
    expect([status, json().cells[0]]).toMatchObject([1, { scored: 6, errors: 0, pending: 194 }]);
    expect(server.requests.length).toBeLessThan(9);
    expect(stderr).toMatch(/401: Bad key.*Check the key in MENTALIZE_API_KEY/);
    expect(stdout + stderr + readFileSync(storeFile(cwd), "latin1")).not.toContain(env.MENTALIZE_API_KEY);
  });

  it("such as no server say so", async () => {
    const server = await easyServer();
    await server.stop();
    const { status, stderr, json } = await cli(evalArgs(server), { cwd: project(200) });
    expect([status, json().cells[0].accuracy]).toEqual([1, null]);
    expect(stderr).toMatch(/cannot be reached.*server is running/);
  });
});

describe("a run that is cut short", () => {
  it.each([
    ["SIGINT", 130, 37],
    ["SIGKILL", null, 1],
    ["SIGKILL", null, 50],
    ["SIGKILL", null, 118],
  ])(
    "by %s (status %s) at call %i is finished by the same command, paying again only for calls in flight",
    async (signal, status, at) => {
      const server = await easyServer((_, __, count) => count === at && first.child.kill(signal));
      const [cwd, args] = [project(30), evalArgs(server, "--method", "roletom", "--concurrency", "4")];
      const first = start(args, { cwd });
      expect((await first.done).status).toBe(status);
      expect((await cli(args, { cwd })).json()).toMatchObject({
        complete: true,
        cells: [{ scored: 30, calls: 120, accuracy: 0.8 }],
      });
      expect(server.requests.length).toBeLessThanOrEqual(120 + 4);
      expect((await cli(["runs", "--json"], { cwd })).json()).toHaveLength(1);
    },
  );

  it("by --max-calls or --max-cost pays no more, and goes on from there", async () => {
    const server = await easyServer();
    const config = { models: { easy: { model: server.model, prices: { input: 900, output: 10_000 } } } }; // 1 a call
    const cwd = project(30, { "mentalize.config.json": JSON.stringify(config) });
    const run = async (...more) => {
      const { status, json } = await cli(evalArgs({ model: "easy" }, ...more), { cwd });
      return [status, json().cells[0].scored, json().cells[0].cost, server.requests.length];
    };
    expect(await run("--max-calls", "7")).toEqual([1, 7, 7, 7]);
    expect(await run("--max-cost", "10.5")).toEqual([1, 17, 17, 17]);
    expect(await run("--max-calls", "13")).toEqual([0, 30, 30, 30]);
    expect((await cli(evalArgs(server, "--max-cost", "1"), { cwd })).stderr).toMatch(/needs the prices/);
  });
});

describe("a store", () => {
  it("repeats a finished run with the server off", async () => {
    const [server, cwd] = [await easyServer(), project(10)];
    const first = (await cli(evalArgs(server), { cwd })).json();
    await server.stop();
    const again = (await cli(evalArgs(server), { cwd })).json();
    expect([again.run, scores(again), first.cells[0].cachedCalls, again.cells[0].cachedCalls]).toEqual([
      first.run,
      scores(first),
      0,
      10,
    ]);
  });

  it("is shared by two processes, which go on from the first stored reply", async () => {
    const server = await serve(async ({ body }, _, count) => {
      await new Promise((resolve) => setTimeout(resolve, 30));
      return completion(body.messages.length === 1 ? `Thought ${count}` : "box");
    });
    const cwd = project(40);
    const args = (seed) =>
      evalArgs({ model: `compatible:m@${server.url}` }, "--method", "cot", "--concurrency", "2", "--seed", seed);
    const runs = await Promise.all(["0", "0", "1"].map(async (seed) => (await cli(args(seed), { cwd })).json()));
    expect(runs.map(({ complete, cells }) => [complete, cells[0].n])).toEqual(Array(3).fill([true, 40]));
    expect(runs[0].run).toBe(runs[1].run);
    const reasons = async ({ run }) =>
      parseLines((await cli(["export", run], { cwd })).stdout).map(({ reason }) => reason);
    expect(await reasons(runs[2])).toEqual(await reasons(runs[0]));
    expect(server.requests.length).toBeGreaterThan(80); // they did race
  });

  const sql = (source) => (file) => new Database(file).exec(source).close();
  const overwrite = (from, to) => (file) => writeFileSync(file, readFileSync(file).fill(0x55, from, to));

  it.each([
    ["is not a database", overwrite(0, 100), /is damaged.*left as it is/],
    ["has damaged pages", overwrite(4096, 5 * 4096), /is damaged.*left as it is/],
    ["is cut short", (file) => writeFileSync(file, readFileSync(file).subarray(0, 9000)), /is damaged/],
    ["is from a newer version", sql("PRAGMA user_version = 99"), /newer version of mentalize/],
    ["is another program's", sql("PRAGMA application_id = 1"), /not a mentalize store/],
  ])("that %s gets a clear error, and is left as it was", async (_, spoil, message) => {
    const [server, cwd] = [await easyServer(), project(10)];
    const store = join(cwd, ".mentalize");
    await evaluate({ benchmarks: [join(cwd, "items.jsonl")], models: [server.model], limit: 5, store });
    spoil(storeFile(cwd));
    const before = readFileSync(storeFile(cwd));
    const { status, stderr } = await cli(evalArgs(server), { cwd });
    expect([status, server.requests.length]).toEqual([1, 5]);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(readFileSync(storeFile(cwd)).equals(before)).toBe(true);
    expect(readdirSync(store)).toEqual(["store.sqlite"]);
  });
});

onLinux("a store that cannot grow", () => {
  it("stops the run with a clear error, and loses nothing", async () => {
    const [server, cwd] = [await easyServer(), project(300)];
    const args = evalArgs(server, "--concurrency", "2");
    const full = await cli(args, { cwd, through: ["bash", "-c", 'trap "" XFSZ; ulimit -f 600; exec "$@"', "bash"] });
    expect([full.status, full.stderr]).toEqual([1, expect.stringMatching(/disk may be full.*same command/)]);
    const { complete, cells } = (await cli(args, { cwd })).json();
    expect([complete, cells[0].accuracy, cells[0].cachedCalls > 0]).toEqual([true, 0.8, true]);
    expect(server.requests.length).toBeLessThanOrEqual(300 + 4);
  });
});
