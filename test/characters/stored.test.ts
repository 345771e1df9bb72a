import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, it } from "vitest";
import { listScenes, StoredScene } from "../../src/characters/scenes/stored.js";
import { evaluate, openModel, readResults, Scene } from "../../src/index.js";
import { identified } from "../../src/runs/call-key.js";
import { APPLICATION_ID, MIGRATIONS } from "../../src/runs/schema.js";
import { withStore } from "../../src/runs/store.js";
import { easyRecords, jsonLines, scratch } from "../support/cli.js";
import { scripted } from "../support/scripted.js";

const start = (store, options) => StoredScene.start(store, new Scene({ cast: [{ name: "Ana" }] }), options);
const inStore = (work) => withStore(scratch(), "write", work);

it("resumes a scene as it was left, undone turns and notes included", () =>
  inStore(async (store) => {
    const stored = await start(store);
    for (let line = 0; line < 100; line++) stored.scene.say(`Line ${line} is short.`);
    await stored.save();
    stored.scene.undo();
    await stored.scene.reply(
      "Ana",
      scripted(() => "Yes."),
      { context: 500 },
    );
    await stored.save();
    expect(stored.scene.state.summaries).toHaveLength(1);
    expect((await start(store)).scene.toJSON()).toEqual(stored.scene.toJSON());
    expect((await start(store, { fresh: true })).scene.events).toEqual([]);
    expect(StoredScene.find(store, stored.id.slice(0, 9)).scene.events).toHaveLength(100);
    expect(listScenes(store).map(({ events }) => events)).toEqual([0, 100]);
  }));

it("replays a reply that was paid for but not saved, and no other", () =>
  inStore(async (store) => {
    const subject = await identified(await openModel(scripted((_, count) => `<answer>Reply ${count}.</answer>`)));
    const reply = async (stored) => (await stored.scene.reply("Ana", stored.logged(subject))).text;
    expect(await reply(await start(store))).toBe("Reply 1.");
    const afterCrash = await start(store);
    expect(await reply(afterCrash)).toBe("Reply 1.");
    afterCrash.scene.undo();
    expect(await reply(afterCrash)).toBe("Reply 2.");
    expect(await reply(await start(store, { fresh: true }))).toBe("Reply 3.");
  }));

it("refuses to mix the turns of two processes", () =>
  inStore(async (store) => {
    const [one, other] = [await start(store), await start(store)];
    one.scene.say("Mine.");
    await one.save();
    other.scene.say("No, mine.");
    await expect(other.save()).rejects.toThrow("another process");
    expect(StoredScene.find(store, "last").scene.events).toMatchObject([{ text: "Mine." }]);
  }));

it("opens a store of format 1 whole", async () => {
  const folder = scratch({ "items.jsonl": jsonLines(easyRecords(3)), "old/.keep": "" });
  const model = scripted(() => "box", { identity: "same" });
  const options = { benchmarks: [join(folder, "items.jsonl")], models: [model] };
  const { run } = await evaluate({ ...options, store: folder });
  const store = join(folder, "old");
  const old = new Sqlite(join(store, "store.sqlite"));
  old.exec(`${MIGRATIONS[0]} PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = 1;`);
  old.prepare("ATTACH ? AS made").run(join(folder, "store.sqlite"));
  for (const table of ["texts", "calls", "runs", "results"])
    old.exec(`INSERT INTO ${table} SELECT * FROM made.${table}`);
  old.close();

  expect([...readResults(run, { store })]).toEqual([...readResults(run, { store: folder })]);
  expect(await evaluate({ ...options, store })).toMatchObject({ run, complete: true });
  expect(await evaluate({ ...options, store, repeats: 2 })).toMatchObject({ paid: { calls: 3 } });
  await withStore(store, "write", start);
  expect(await withStore(store, "read", listScenes)).toMatchObject([{ cast: ["Ana"] }]);
});
