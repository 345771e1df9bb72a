import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { CallFailed, openModel } from "../../src/index.js";
import { completion, send, serve } from "../support/server.js";
import { FORMATS } from "./wire-formats.js";

const ASKED = { messages: [{ role: "user", content: "Where is the ring?" }] };
const sse = (event) => `data: ${JSON.stringify(event)}\r\n\r\n`;
const chunk = (delta, finish = null) =>
  sse({ id: "c", model: "served-1", choices: [{ index: 0, delta, finish_reason: finish }], usage: null });
const parts = (part, more = {}) => ({ candidates: [{ content: { role: "model", parts: [part] }, ...more }] });
const line = (event) => `${JSON.stringify(event)}\n`;

const chat = {
  type: "text/event-stream",
  asks: ({ body }) => body.stream && body.stream_options.include_usage,
  start: `: queued\n\n${chunk({ role: "assistant", reasoning_content: "Hmm." })}`,
  text: (content) => chunk({ content }),
  end: `${chunk({}, "stop")}${sse({ choices: [], usage: completion("").usage })}data: [DONE]\n\n`,
  error: sse({ error: { message: "Overloaded", code: 502 } }),
};

const STREAMS = {
  compatible: chat,
  openai: chat,
  openrouter: chat,
  deepseek: chat,
  anthropic: {
    ...chat,
    asks: ({ body }) => body.stream,
    start: [
      { type: "message_start", message: { ...FORMATS.anthropic.reply(""), content: [], stop_reason: null } },
      { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "" } },
      { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "Hmm." } },
      { type: "content_block_delta", index: 0, delta: { type: "signature_delta", signature: "c2ln" } },
      { type: "content_block_start", index: 1, content_block: { type: "text", text: "" } },
    ]
      .map(sse)
      .join(""),
    text: (text) => sse({ type: "content_block_delta", index: 1, delta: { type: "text_delta", text } }),
    end: sse({ type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 10 } }),
    error: sse(FORMATS.anthropic.empty),
  },
  google: {
    ...chat,
    asks: ({ path }) => path.endsWith(":streamGenerateContent?alt=sse"),
    start: sse(parts({ text: "Hmm.", thought: true })),
    text: (text) => sse(parts({ text })),
    end: sse(FORMATS.google.reply("")),
  },
  ollama: {
    type: "application/x-ndjson",
    asks: ({ body }) => body.stream,
    start: line({ message: { content: "", thinking: "Hmm." }, done: false }),
    text: (content) => line({ message: { content }, done: false }),
    end: line(FORMATS.ollama.reply("")),
    error: line({ error: "the runner stopped" }),
  },
};

afterEach(() => vi.unstubAllEnvs());

async function open(provider, handler) {
  const { keyVariable, base, name = "m" } = FORMATS[provider];
  vi.stubEnv(keyVariable, "sk-test-0123456789abcdef");
  const { url, requests } = await serve(handler);
  const model = await openModel(`${provider}:${name}@${url}${base}`);
  onTestFinished(() => model.close());
  const pieces = [];
  return {
    requests,
    pieces,
    generate: (more) => model.generate({ ...ASKED, ...more }, { onText: (text) => pieces.push(text) }),
  };
}

const begin = (response, { type }) => response.writeHead(200, { "content-type": type });

describe.each(Object.keys(STREAMS))("%s", (provider) => {
  const stream = STREAMS[provider];

  it("passes text on before the reply has ended, and never the thinking", async () => {
    const { generate, pieces, requests } = await open(provider, async (_, response) => {
      begin(response, stream).write(stream.start + stream.text("In the "));
      await vi.waitUntil(() => pieces.length > 0, { interval: 1, timeout: 10_000 });
      response.end(stream.text("盒子.") + stream.end);
    });
    const tokens = { input: 1000, output: 10 };
    expect(await generate()).toMatchObject({ text: "In the 盒子.", stop: "end", tokens, served: "served-1" });
    expect(pieces).toEqual(["In the ", "盒子."]);
    expect(stream.asks(requests[0])).toBe(true);
  });

  it.each(["an error", "silence", "a dropped connection"])(
    "never takes a stream that ends in %s for a reply",
    async (ending) => {
      const { generate, pieces, requests } = await open(provider, async (_, response) => {
        begin(response, stream).write(stream.start + stream.text("In the "));
        await vi.waitUntil(() => pieces.length > 0, { interval: 1, timeout: 10_000 });
        if (ending === "a dropped connection") response.destroy();
        else response.end(ending === "an error" ? stream.error : "");
      });
      await expect(generate()).rejects.toThrow(CallFailed);
      expect([pieces, requests.length]).toEqual([["In the "], 1]);
    },
  );

  it("takes a whole reply from a server that does not stream", async () => {
    const { generate, pieces } = await open(provider, () => FORMATS[provider].reply("In the box."));
    await generate();
    expect(pieces).toEqual(["In the box."]);
  });
});

const byLetter = (text) => (_, response) =>
  void begin(response, chat).end([...text].map(chat.text).join("") + chat.end);

it.each([
  ["inline thinking", "<think>Hmm.</think> In the box.", undefined],
  ["a continued prefill", " box.", "In the"],
  ["an echoed prefill", "In the box.", "In the"],
])("streams just the reply's text, given %s", async (_, sent, prefill) => {
  const { generate, pieces } = await open("compatible", byLetter(sent));
  expect((await generate({ prefill })).text).toBe("In the box.");
  expect(pieces.join("")).toBe("In the box.");
  expect(pieces.length).toBeGreaterThan(3);
});

it("tries again when a stream breaks before any text", async () => {
  const { generate, pieces } = await open("compatible", (request, response, count) =>
    count === 1 ? void begin(response, chat).end(chat.text("<think>Hm")) : byLetter("Here.")(request, response),
  );
  await generate();
  expect(pieces.join("")).toBe("Here.");
});

it("goes without streaming once a server refuses it", async () => {
  const { generate, pieces, requests } = await open("compatible", ({ body }, response) =>
    body.stream ? send(response, 400, { error: { message: "Unknown field stream_options" } }) : completion("Here."),
  );
  for (const _ of [1, 2]) await generate();
  expect([pieces, requests.length]).toEqual([["Here.", "Here."], 3]);
});
