import { expect, it } from "vitest";
import { eventsOf } from "../../src/benchmarks/patterns/read.js";
import { queryOf } from "../../src/benchmarks/patterns/wording.js";
import { beliefOf, loadBenchmark } from "../../src/index.js";
import { sentencesOf } from "../../src/problems/sentences.js";
import { withData } from "../support/optional.js";

withData("the engine on real labels", () => {
  it.each([
    ["tomi", 1],
    ["hitom", 17],
  ])("contradicts just the labels of %s that are tagged as doubtful", async (name, count) => {
    const { items } = await loadBenchmark(name);
    const contradicted = items.filter(
      ({ problem, gold }) =>
        beliefOf(eventsOf(sentencesOf(problem.story).sentences), queryOf(problem.question)) !== gold,
    );
    expect(contradicted.map(({ id }) => id)).toEqual(items.filter(({ tags }) => tags.doubt).map(({ id }) => id));
    expect(contradicted).toHaveLength(count);
  });
});
