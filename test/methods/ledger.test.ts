import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { seeded } from "../../src/base/random.js";
import { DEVICES, plotOf } from "../../src/benchmarks/stories/plot.js";
import { ask, beliefOf, estimate, evaluate, readResults, Unparsed } from "../../src/index.js";
import { readingOf } from "../../src/tuning/reader/generated.js";
import { scratch } from "../support/cli.js";
import { promptOf, scripted } from "../support/scripted.js";
import { completion, serve } from "../support/server.js";

/** "sentence => reading" lines, as a story and what a perfect reader says of it. */
function script(text) {
  const lines = text
    .trim()
    .split("\n")
    .map((line) => line.trim().split(" => "));
  return { story: lines.map(([sentence], at) => `${at + 1}. ${sentence}`).join("\n"), readings: new Map(lines) };
}

function replyTo({ messages, output }, readings, { question, rules = "-", choose = (replies) => replies[0] }) {
  const last = messages.at(-1).content;
  if (output?.kind === "choice") return last.startsWith("Rules:") ? rules : choose(output.choices, last);
  if (last.startsWith("Facts:")) return question;
  if (output?.kind !== "json") return readings.get(last) ?? "free words";
  return Object.fromEntries([...last.matchAll(/^(\d+)\. (.*)$/gm)].map(([, at, line]) => [at, readings.get(line)]));
}

const readerOf = (readings, replies, more) => scripted((request) => replyTo(request, readings, replies), more);

async function answer(text, question, { choices, tunedFor = "ledger", ...replies } = {}) {
  const { story, readings } = script(text);
  const model = readerOf(readings, { question, ...replies }, { tunedFor });
  const problem = { story, question: "QUESTION?", choices, rules: replies.rules && "Some rules." };
  return { ...(await ask(problem, { model, method: "ledger" })), requests: model.requests };
}

const MOVED = `Ana puts the ring in the box. => Ana: ring = box
  She goes out. => Ana leaves
  Ben moves it to the vase. => Ben: ring = vase`;

describe("the engine answers from the readings", () => {
  const unsaid = "Ana puts it in the box. => Ana: ring = box\nBen moves it. => Ben: ring = vase";
  it.each([
    ["an absence", MOVED, "Ana: ring", "box"],
    ["someone who was never brought in", MOVED, "Ben, Ana: ring", "box"],
    ["reality", MOVED, "real: ring", "vase"],
    ["the start", MOVED, "real: ring (first)", "box"],
    ["the start, marked with a capital", MOVED, "real: ring (First)", "box"],
    ["a question with a made-up mark", MOVED, "Ana: ring (vase)", "box"],
    ["an absence, asked if all is as it was", MOVED, "Ana: ring (same)", "Yes"],
    ["a move, asked if all is as it was", MOVED, "Ben: ring (same)", "No"],
    ["an absence, asked if it has changed", MOVED, "Ben, Ana: ring (changed)", "No"],
    ["a move, asked if it has changed", MOVED, "real: ring (changed)", "Yes"],
    ["an absence, asked who knows", MOVED, "Ana: ring (knows)", "No"],
    ["a move, asked who knows", MOVED, "Ben: ring (knows)", "Yes"],
    ["a stranger, asked who knows", MOVED, "Cy: ring (knows)", "No"],
    ["a return to a closed box", `${MOVED}\nAna is back. => Ana enters`, "Ana: ring", "box"],
    ["a return to a thing in view", `${MOVED} (open)\nAna is back. => Ana enters`, "Ana: ring", "vase"],
    ["a later sighting", `${MOVED}\nAna saw. => Ana sees ring`, "Ben, Ana: ring", "vase"],
    ["a later miss", `${unsaid}\nAna was in the cellar. => Ana misses ring`, "Ana: ring", "box"],
    ["a secret witness", `${MOVED}\nAna peeped. => Ana spies ring`, "Ana: ring", "vase"],
    ["what is thought of a secret witness", `${MOVED}\nAna peeped. => Ana spies ring`, "Ben, Ana: ring", "box"],
    ["one who hides beforehand", MOVED.replace("leaves", "hides"), "Ana: ring", "vase"],
    ["an assumed witness", `${unsaid}\nAna dozed. => Ana overlooks ring`, "Ana: ring", "box"],
    ["what is thought of an assumed one", `${unsaid}\nAna dozed. => Ana overlooks ring`, "Ben, Ana: ring", "vase"],
    ["a find", `${MOVED}\nAna looks. => Ana finds ring`, "Ana: ring", "vase"],
    ["a find that nobody saw", `${MOVED}\nAna looks. => Ana finds ring`, "Ben, Ana: ring", "box"],
    ["a claim", `${MOVED}\nBen lies. => Ben tells Ana: ring = tin`, "Ana: ring", "tin"],
    ["a doubted claim", `${MOVED}\nBen lies. => Ben tells Ana: ring = tin\nHa. => Ana doubts`, "Ana: ring", "box"],
    ["a label", "It holds nails. => tin = nails\nAna reads it. => Ana believes: tin = tea", "Ana: tin", "tea"],
    [
      "a newcomer who names the room",
      `${MOVED}\nCy comes. => Cy enters hall\nAgain. => Ben: ring = tin`,
      "Cy: ring",
      "tin",
    ],
    ["a find of another thing", `${MOVED}\nB. => Ben: key = boot\nC. => Ana finds ring`, "Ana: key", "free words"],
    ["a find before others", `${MOVED}\nAna looks. => Ana enters; Ana finds ring`, "Ben, Ana: ring", "vase"],
    ["a miss of an earlier change", `${unsaid}\nB. => Ben: key = hook\nC. => Ana misses ring`, "Ana: key", "hook"],
    [
      "a move in several steps",
      `${unsaid}\nOn. => Ben: ring = tin\nAna was out. => Ana misses ring`,
      "Ana: ring",
      "box",
    ],
    ["a return that names the room", `${MOVED}\nB. => Ana enters hall\nC. => Ben: ring = tin`, "Ana: ring", "tin"],
    ["a claim to one who knows better", `${MOVED}\nB. => Ana enters; Ana tells Ben: ring = box`, "Ben: ring", "vase"],
    ["an unheard claim", `${MOVED}\nB. => Ben tells Ana: ring = tin\nC. => Ana misses ring`, "Ana: ring", "box"],
    ["talk after one has left", `${MOVED}\nB. => Ben, Cy leaves\nC. => Ben tells all: ring = tin`, "Ana: ring", "box"],
    ["a doubted label", `${unsaid}\nB. => Ana believes: ring = tin; Ana doubts`, "Ana: ring", "vase"],
    ["a belief formed elsewhere", `${MOVED}\nB. => Ana believes: ring = tin`, "Ben, Ana: ring", "box"],
    ["a dressed-up reading", MOVED, "`Real: ring (first)`.", "box"],
    [
      "a title and a surname",
      MOVED.replace("Ana:", "Ana Diaz:").replace("Ana leaves", "Ms Diaz leaves"),
      "Ana: ring",
      "box",
    ],
    ["the other half of a name", MOVED.replace("Ana puts", "Ana Diaz puts"), "Diaz: ring", "box"],
    ["shortened names", MOVED.replaceAll("Ana: ring", "Ana Diaz: the silver ring"), "ana: Ring", "box"],
  ])("%s", async (_, text, question, expected) => {
    expect((await answer(text, question)).answer).toBe(expected);
  });

  it("takes a container's room from a later sentence", async () => {
    const text = `Ana came. => Ana enters hall\nBen came. => Ben enters yard
      The ring is in the box. => ring = box\nThe box is in the hall. => box = hall`;
    expect((await answer(text, "Ana: ring")).answer).toBe("box");
    expect((await answer(text, "Ben: ring")).reason).toBe("Nothing about ring reached Ben.");
  });

  it("follows the world's rules as the model reads them", async () => {
    const back = `${MOVED}\nAna is back. => Ana enters`;
    expect((await answer(back, "Ana: ring", { rules: "sees inside" })).answer).toBe("vase");
    const talk = `${MOVED}\nThey go. => Cy leaves; Ben leaves\nCy lies. => Cy tells Ben: ring = tin`;
    expect((await answer(talk, "Ben: ring", { rules: "-" })).answer).toBe("tin");
    expect((await answer(talk, "Ben: ring", { rules: "trusts later" })).answer).toBe("vase");
  });

  it("gives the readings, the trace and the deciding sentence", async () => {
    const given = await answer(MOVED, "Ana: ring", { choices: ["the vase", "The box."] });
    expect(given).toMatchObject({ answer: "The box.", decidedBy: 1, fellBack: false });
    expect(given.readings).toEqual(["Ana: ring = box", "Ana leaves", "Ben: ring = vase"]);
    expect(given.trace.filter(({ sentence }) => sentence === 3).map(({ value }) => value)).toEqual(["vase", "box"]);
    expect(given.requests).toHaveLength(4);
  });

  it("agrees with the engine on the generator's true events, for tuned and untuned models", async () => {
    const briefs = fc.record({ order: fc.integer({ min: 1, max: 4 }), device: fc.constantFrom(...DEVICES) });
    const agrees = fc.asyncProperty(briefs, fc.nat(), fc.boolean(), async (brief, seed, tuned) => {
      const { script: written, topic, holder } = plotOf({ ...brief, short: false }, "false", seeded(seed));
      const { sentences, events } = written;
      const reading = (at) => readingOf(events.find(({ sentence }) => sentence === at + 1));
      const text = sentences.map((_, at) => `Sentence ${at}. => ${reading(at)}`).join("\n");
      const given = await answer(text, `${holder.join(", ")}: ${topic.fact}`, { tunedFor: tuned ? "ledger" : "other" });
      expect(given.answer).toBe(beliefOf(events, { holder, fact: topic.fact }) ?? "free words");
    });
    await fc.assert(agrees, { seed: 7, numRuns: 150 });
  });
});

describe("the last call", () => {
  const start = `Ira wants tea. => -\nShe fills the urn. => Ira: urn = full\nA crack drains it. => urn = empty
    Water is everywhere. => -`;
  const lastPrompt = async (text, question) =>
    promptOf((await answer(text, question, { choices: ["Pour a cup", "Fetch a mop"] })).requests.at(-1));

  it("holds nothing of a missed event, nor what describes it", async () => {
    const prompt = await lastPrompt(`${start}\nIra does not see the crack. => Ira misses urn`, "Ira: urn (acts)");
    expect(prompt).toContain("Ira wants tea. She fills the urn.\nurn = full\n");
    expect(prompt).not.toMatch(/crack|empty|Water/);
  });

  it("holds nothing that is said while the holder is away", async () => {
    const text =
      "Ira sits. => Ira enters den\nIra goes. => Ira leaves\nBo plans a party for Ira. => -\nIra is back. => Ira enters";
    expect(await lastPrompt(text, "Ira: -")).toContain("Story: Ira sits. Ira goes. Ira is back.\n");
  });

  it("holds nothing of a missed event that the model failed to read", async () => {
    const text = `${start.replace("urn = empty", "-")}\nIra was out. => Ira misses urn`;
    expect(await lastPrompt(text, "Ira: urn (acts)")).toContain("Story: Ira wants tea. She fills the urn.\n");
  });

  it("holds no stale value where the model failed to read a change that was seen", async () => {
    const text = `${start.replace("urn = empty", "-")}\nIra gasps. => Ira sees urn`;
    const prompt = await lastPrompt(text, "Ira: urn (acts)");
    expect(prompt).toContain("A crack drains it.");
    expect(prompt).not.toContain("urn = full");
  });

  it("holds an event whose result was found", async () => {
    const text = `${start.replace("urn = empty", "Ira leaves; urn = empty")}\nIra slips. => Ira finds urn`;
    expect(await lastPrompt(text, "Ira: urn (acts)")).toMatch(/A crack drains it.*\nurn = full, then empty/);
  });

  it.each(["urn = full", "urn = empty"])("asks which view explains an action, and goes by %s", async (view) => {
    const choose = (replies) => (replies.includes(view) ? view : replies[0]);
    const given = await answer(`${start}\nIra gets a cup. => Ira acts`, "Ira: urn", { choose });
    expect(`urn = ${given.answer}`).toBe(view);
  });

  it("falls back on what the holder witnessed where no fact fits", async () => {
    const given = await answer(MOVED, "Ana: -", { choices: ["Calm", "Cross"] });
    expect(given).toMatchObject({ answer: "Calm", fellBack: true });
    expect(promptOf(given.requests.at(-1))).not.toContain("vase");
  });
});

describe("calls", () => {
  const filler = (count) => Array.from({ length: count }, (_, at) => `Birds sang ${at}. => -`).join("\n");

  it("never show the question with the story, and take an untuned model one for 60 sentences", async () => {
    const { requests } = await answer(`${MOVED}\n${filler(57)}`, "Ana: ring", { tunedFor: "other" });
    expect(requests.map((request) => promptOf(request).includes("QUESTION"))).toEqual([false, true]);
  });

  it.each(["ledger", "other"])("stay the same size however long the story (tuned for %s)", async (tunedFor) => {
    const longest = async (count) => {
      const given = await answer(`${MOVED}\n${filler(count)}`, "Ana: ring", { tunedFor });
      expect(given.answer).toBe("box");
      return Math.max(...given.requests.map((request) => promptOf(request).length));
    };
    expect(await longest(1200)).toBeLessThan(1.2 * (await longest(120)));
  });

  it("are unparsed where most readings, or the question's, are not in the notation", async () => {
    await expect(answer(MOVED.replace(/=> .*/g, "=> I think so"), "Ana: ring")).rejects.toThrow(Unparsed);
    await expect(answer(MOVED, "In the box")).rejects.toThrow(Unparsed);
    expect((await answer(`${MOVED}\nOdd. => who knows`, "Ana: ring")).answer).toBe("box");
  });

  it("fall back on the whole story where the question is read as nothing", async () => {
    const given = await answer(MOVED, "-", { choices: ["Calm", "Cross"] });
    expect(given).toMatchObject({ answer: "Calm", fellBack: true });
    expect(promptOf(given.requests.at(-1))).toContain("Ben moves it to the vase.");
  });

  it("are shared by a story's questions, and the report counts fallbacks", async () => {
    const { story, readings } = script(MOVED);
    const questions = { "Where?": "Ana: ring", "How does she feel?": "Ana: -" };
    const reply = (request) =>
      replyTo(request, readings, { question: questions[request.messages.at(-1).content.split("\n").at(-1)] });
    const items = Object.keys(questions).map((question) => {
      return {
        id: question,
        storyKey: "s",
        problem: { story, question, choices: ["box", "vase"] },
        gold: "box",
        tags: {},
      };
    });
    const store = scratch();
    const options = { benchmarks: [{ name: "two", items }], methods: ["ledger"], models: [scripted(reply)], store };
    const { cells, paid } = await evaluate(options);
    expect(cells[0]).toMatchObject({ accuracy: 1, calls: 5, fallbacks: 0.5 });
    expect(paid.calls).toBe(4);
    expect([...readResults("last", { store })].map(({ decidedBy }) => decidedBy)).toEqual([1, undefined]);
  });

  it("list the choices for a server, which has no probabilities", async () => {
    const { story, readings } = script(MOVED);
    const { url, requests } = await serve(({ body: { messages, response_format: format } }) => {
      if (format?.json_schema.schema.properties.answer) return completion('{"answer": "Cross"}');
      const reply = replyTo({ messages, output: format && { kind: "json" } }, readings, { question: "Ana: -" });
      return completion(typeof reply === "string" ? reply : JSON.stringify(reply));
    });
    const problem = { story, question: "How does Ana feel?", choices: ["Calm", "Cross"] };
    expect((await ask(problem, { model: `compatible:m@${url}/v1`, method: "ledger" })).answer).toBe("Cross");
    expect(requests.at(-1).body.messages.at(-1).content).toMatch(/Calm\nCross$/);
  });
});

it("is planned on the reader when no model is named, and a dry run counts all its steps", async () => {
  const problem = { story: script(MOVED).story, question: "Where?", choices: ["box", "tin"] };
  const benchmarks = [{ name: "one", items: [{ id: "1", storyKey: "1", problem, gold: "box", tags: {} }] }];
  const { cells } = await estimate({ benchmarks, methods: ["zero-shot", "ledger"], store: scratch() });
  expect(cells.map(({ method, model, calls }) => `${method} ${model} ${calls}`)).toEqual([
    "zero-shot local:HuggingFaceTB/SmolLM2-135M-Instruct 1",
    "ledger reader 5",
  ]);
});
