import { execFile } from "node:child_process";
import { promisify } from "node:util";
import OpenAI from "openai";
import { expect, it, vi } from "vitest";
import { CallFailed } from "../../src/index.js";
import { promptOf } from "../support/scripted.js";
import { actor, serving } from "./support.js";

const SAID = "I hear you, friend.";
const SECRET = { kind: "narration", text: "The key is under the mat.", witnesses: ["Ana"] };

async function inScene(options) {
  const server = await serving(options);
  const { id } = (await server.call("/api/scenes", { cast: ["Ana", { card: "Ben" }] })).json;
  const openai = new OpenAI({ baseURL: `${server.url}/v1`, apiKey: "unused", maxRetries: 0 });
  const scene = (path, body) => server.call(`/api/scenes/${id}${path}`, body);
  const texts = async () => (await scene("")).json.events.map(({ text }) => text);
  return { ...server, id, openai, scene, texts, lastPrompt: () => promptOf(server.model.requests.at(-1)) };
}

it("tells a character only what it witnessed, and undoes, saves and loads", async () => {
  const { scene, call, texts, lastPrompt, model } = await inScene();
  await scene("/events", SECRET);
  expect((await scene("/view?who=Ana")).text).toContain("mat");
  expect((await scene("/view?who=Ben")).text).not.toContain("mat");
  expect((await scene("/reply", { who: "Ben" })).json).toMatchObject({ text: SAID, tokens: { input: 10 } });
  expect(lastPrompt()).not.toContain("the mat");

  const { text: events } = await scene("/reply", { who: "Ana", stream: true });
  const pieces = [...events.matchAll(/event: text\ndata: (.*)/g)].map(([, data]) => JSON.parse(data).text);
  expect([pieces.join(""), pieces.length > 1]).toEqual([SAID, true]);
  expect(events).toContain("event: done");
  expect(lastPrompt()).toContain("the mat");
  await scene("/reroll", {});
  expect(model.requests).toHaveLength(3);

  const [whole, save] = [(await scene("")).json, (await scene("/save")).json];
  expect(whole.events[1].knownBy).toEqual(["Ana"]);
  await scene("/undo", {});
  expect(await texts()).toEqual(["Good evening."]);
  const copies = await Promise.all([1, 2, 3].map(() => call("/api/scenes/load", save)));
  expect(copies[0].json.events).toEqual(whole.events);
  expect(new Set(copies.map(({ json }) => json.id)).size).toBe(3);
});

it("takes one change at a time, and frees a scene whose client has left", async () => {
  let begun = false;
  const stalling = (_, { signal }) => {
    begun = true;
    return new Promise((_, reject) => signal.addEventListener("abort", () => reject(new CallFailed("left"))));
  };
  const { scene, url, id, texts } = await inScene({ model: actor(stalling) });
  const leaving = new AbortController();
  const reply = fetch(`${url}/api/scenes/${id}/reply`, {
    method: "POST",
    body: '{"who":"Ana","stream":true}',
    signal: leaving.signal,
  });
  await vi.waitUntil(() => begun, 20_000);
  expect((await scene("/events", SECRET)).status).toBe(409);
  leaving.abort();
  await expect(reply).rejects.toThrow();
  await vi.waitUntil(async () => (await scene("/events", SECRET)).status === 201, 20_000);
  expect(await texts()).toEqual(["Good evening.", SECRET.text]);
});

it("answers the official client as a character, from the client's history", async () => {
  const { openai, lastPrompt, model } = await inScene();
  expect((await openai.models.list()).data.map(({ id }) => id)).toEqual(["Ana", "Ben"]);
  const messages = [
    { role: "system", content: "It is night." },
    { role: "assistant", content: "Who goes there?" },
    { role: "user", content: [{ type: "text", text: "A courier." }] },
  ];
  const { choices, usage } = await openai.chat.completions.create({
    model: "Ana",
    messages,
    top_p: 0.9,
    temperature: 0.5,
  });
  expect([choices[0].message.content, choices[0].finish_reason, usage.total_tokens]).toEqual([SAID, "stop", 12]);
  expect(lastPrompt()).toMatch(/A pilot.*It is night.*Ana: Who goes there.*User: A courier/s);

  const streamed = await openai.chat.completions
    .stream({ model: "Ana", messages, stream_options: { include_usage: true } })
    .finalChatCompletion();
  expect(streamed).toMatchObject({ choices: [{ message: { role: "assistant", content: SAID } }], usage });
  expect(model.requests[1].seed).not.toBe(model.requests[0].seed);
  await expect(openai.chat.completions.create({ model: "scripted", messages, stream: true })).rejects.toMatchObject({
    status: 404,
  });
});

it("takes a scene as the history, and leaves it as it was when the model fails", async () => {
  let fails = true;
  const model = actor(() => (fails ? Promise.reject(new CallFailed("the model is down")) : undefined));
  const { openai, id, scene, texts, lastPrompt } = await inScene({ model });
  await scene("/events", SECRET);
  const messages = ["An old line.", "Where is it?"].map((content) => ({ role: "user", content }));
  const ask = () => openai.chat.completions.create({ model: "Ana", messages, scene: id });
  await expect(ask()).rejects.toMatchObject({ status: 502, message: expect.stringContaining("is down") });
  fails = false;
  await ask();
  expect(await texts()).toEqual(["Good evening.", SECRET.text, "Where is it?", SAID]);
  expect(lastPrompt()).not.toContain("An old line.");
});

it("runs the example game", async () => {
  const { url } = await serving();
  const playing = promisify(execFile)(process.execPath, ["examples/game.js", url]);
  playing.child.stdin.end("Ada: Where is it?\nboot\n");
  expect((await playing).stdout).toMatch(/Ada: I hear you, friend.\n(Right|Wrong): /);
});
