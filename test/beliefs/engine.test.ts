import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { beliefOf } from "../../src/beliefs/engine.js";
import { traceOf } from "../../src/beliefs/trace.js";
import { slowBelief, spellOut } from "./slow-engine.js";

const numbered = (events) => events.map((event, index) => ({ ...event, sentence: index + 1 }));
const enter = (room, ...people) => ({ kind: "enter", room, people });
const exit = (...people) => ({ kind: "exit", people });
const put = (value, more = {}) => ({ kind: "change", fact: "ring", value, room: "den", ...more });
const tell = (speaker, hearers, value, trustedBy) => ({
  kind: "claim",
  fact: "ring",
  value,
  speaker,
  hearers,
  trustedBy,
});
const beliefs = (events, ...holders) =>
  holders.map((holder) => beliefOf(numbered(events), { holder: [...holder], fact: "ring" }));

describe("the seven rules", () => {
  const start = [enter("den", "A", "B", "C"), put("box")];

  it("reaches only chains whose members all saw it, and leaves the rest unknown", () => {
    const events = [...start, exit("B"), put("vase")];
    expect(beliefs(events, "", "A", "B", "AB", "ACAC", "D", "AD")).toEqual([
      "vase",
      "vase",
      "box",
      "box",
      "vase",
      null,
      null,
    ]);
  });

  it("takes people out of a room when they enter another", () => {
    expect(beliefs([...start, enter("hall", "B"), put("vase")], "B")).toEqual(["box"]);
  });

  it("shows a return what is in view, and tells nobody of a lone return", () => {
    const story = (inView) => [...start, exit("B"), put("vase", { inView }), exit("A", "C"), enter("den", "B")];
    expect(beliefs(story(true), "B", "AB", "BA")).toEqual(["vase", "box", "box"]);
    expect(beliefs(story(false), "B")).toEqual(["box"]);
  });

  it("lets a claim reach only the speaker's view of a hearer, and a trusting hearer", () => {
    const events = [...start, tell("A", ["B", "C"], "vase", ["B"])];
    expect(beliefs(events, "AB", "AC", "B", "BA")).toEqual(Array(4).fill("vase"));
    expect(beliefs(events, "", "A", "C", "CA", "BC", "ABA")).toEqual(Array(6).fill("box"));
  });

  it("derives trust from the order of exits", () => {
    const events = [...start, exit("A"), exit("B"), exit("C"), enter("hall", "A", "B", "C", "D")];
    const claim = tell("B", ["A", "C", "D"], "vase", "exit-order");
    expect(beliefs([...events, claim], "A", "C", "D")).toEqual(["vase", "box", "vase"]);
  });

  it("keeps hidden and assumed witnesses apart from what others think of them", () => {
    const events = [...start, exit("B"), put("vase", { hidden: ["B"], assumed: ["C"] })];
    expect(beliefs(events, "B", "BA", "AC", "BB")).toEqual(Array(4).fill("vase"));
    expect(beliefs(events, "AB", "BAB", "C", "CA")).toEqual(Array(4).fill("box"));
  });

  it("reads the first value for a question about the beginning", () => {
    expect(beliefOf(numbered([...start, put("vase")]), { holder: [], fact: "ring", time: "beginning" })).toBe("box");
  });
});

it("agrees with the slow engine after every sentence, at any order", () => {
  const names = ["A", "B", "C", "D"];
  const person = fc.constantFrom(...names);
  const people = fc.subarray(names);
  const maybe = (arbitrary, freq = 2) => fc.option(arbitrary, { nil: undefined, freq });
  const room = fc.constantFrom("den", "hall");
  const about = { fact: fc.constantFrom("ring", "jug"), value: fc.constantFrom("x", "y", "z") };
  const event = fc.oneof(
    fc.record({ kind: fc.constant("enter"), people, room }),
    fc.record({ kind: fc.constant("exit"), people }),
    fc.record({
      kind: fc.constant("change"),
      ...about,
      actor: maybe(person),
      room: maybe(room),
      inView: fc.boolean(),
      witnesses: fc.oneof(fc.constant(undefined), maybe(people)),
      hidden: fc.subarray(names, { maxLength: 1 }),
      assumed: fc.subarray(names, { maxLength: 1 }),
    }),
    fc.record({
      kind: fc.constant("claim"),
      ...about,
      speaker: maybe(person, 5),
      hearers: people,
      trustedBy: fc.oneof(people, fc.constant("exit-order")),
    }),
  );
  const stories = fc.array(event, { minLength: 1, maxLength: 20, size: "max" }).map(numbered);
  const holders = fc.array(fc.array(person, { maxLength: 6 }), { minLength: 4, maxLength: 4 });
  const agrees = (events, chains) => {
    const trace = traceOf(events, [...chains, ...names.map((name) => [name])]);
    const upTo = events.map(({ sentence }) => spellOut(events.slice(0, sentence)));
    const slow = trace.map(({ sentence, holder, fact }) => slowBelief(upTo[sentence - 1], holder, fact));
    expect(trace.map(({ value }) => value)).toEqual(slow);
  };
  fc.assert(fc.property(stories, holders, agrees), { seed: 7, numRuns: 500 });
});
