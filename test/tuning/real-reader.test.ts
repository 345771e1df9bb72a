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

  it("is small enough to ship", () => {
    expect(statSync("reader/adapter/adapter_model.safetensors").size).toBeLessThan(12e6);
  });
});
