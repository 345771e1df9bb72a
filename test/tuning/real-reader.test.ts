import { statSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { ask, type OpenModel, openModel } from "../../src/index.js";

describe("the shipped reader", () => {
  let model: OpenModel;
  beforeAll(async () => {
    model = await openModel("reader");
    await model.identify();
  });
  afterAll(() => model.close());

  const start = "Ysolde left her flute on the bench and went to lunch. Her brother slid it into a cupboard.";
  it.each([
    [start, "Where will Ysolde look for the flute?", ["cupboard", "bench"], "bench"],
    [`${start} She saw him do it through the window.`, "Where will Ysolde look?", ["bench", "cupboard"], "cupboard"],
    [start, "Where does her brother think Ysolde will look for the flute?", ["cupboard", "bench"], "bench"],
  ])("reads prose: %#", async (story, question, choices, expected) => {
    expect((await ask({ story, question, choices }, { model })).answer).toBe(expected);
  });

  // The main adapter misreads the first, so this fails unless the call goes to the adapter for rules.
  it.each([
    ["People forget nothing. A newcomer can see into every chest and basket.", "cupboard"],
    ["Nobody can see what the cupboards hold.", "bench"],
  ])("goes by the rule: %s", async (rules, expected) => {
    const problem = { story: `${start} Ysolde came back.`, rules, question: "Where will Ysolde look for the flute?" };
    expect((await ask(problem, { model })).answer).toBe(expected);
  });

  it("is small enough to ship", () => {
    const sizeOf = (folder) => statSync(`reader/${folder}/adapter_model.safetensors`).size;
    expect(sizeOf("adapter") + sizeOf("adapter/rules")).toBeLessThan(12e6);
  });
});
