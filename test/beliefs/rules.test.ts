import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { sum } from "../../src/base/lists.js";
import { failuresOf } from "../../src/beliefs/failures.js";
import { countRules, pooledRules, transitionsOf } from "../../src/beliefs/rules.js";
import { traceOf } from "../../src/beliefs/trace.js";

const EVENTS = [
  { kind: "enter", sentence: 1, people: ["Sally", "Anne"], room: "hall" },
  { kind: "change", sentence: 2, fact: "marble", value: "basket", actor: "Sally" },
  { kind: "exit", sentence: 3, people: ["Sally"] },
  { kind: "change", sentence: 4, fact: "marble", value: "box", actor: "Anne" },
];
const truth = traceOf(EVENTS, [["Sally"], ["Anne"]]);
const sallysRules = (trace) => countRules(transitionsOf(trace, EVENTS, ["Sally"]));

describe("the rules of a story's trace", () => {
  it("set each change of belief beside what was shown", () => {
    expect(sallysRules(truth).filter(({ shown }) => shown)).toEqual([
      { step: 2, fact: "marble", seen: true, prior: null, shown: "basket", current: "basket", count: 1 },
      { step: 4, fact: "marble", seen: false, prior: "basket", shown: "box", current: "basket", count: 1 },
    ]);
    expect(failuresOf(sallysRules(truth))).toEqual({ egocentric: 0, egocentricFirst: null, asymmetry: 0, temporal: 0 });
  });

  it("show the bias of a model that gives Sally the real place", () => {
    const egocentric = traceOf(EVENTS, [[]]).map((cell) => ({ ...cell, holder: ["Sally"] }));
    expect(failuresOf(sallysRules(egocentric)).egocentric).toBe(1);
  });

  it("leave out a cell whose prior the trace lacks", () => {
    const rules = sallysRules(truth.filter(({ sentence }) => sentence !== 3));
    expect(rules.map(({ step }) => step)).toEqual([1, 2]);
    expect(failuresOf(rules).egocentric).toBeNull();
  });
});

describe("the measures", () => {
  const VALUES = ["a", "b", null];
  const value = fc.constantFrom(...VALUES);
  const transitions = fc.array(
    fc.record({
      step: fc.nat(2),
      fact: fc.constantFrom("large", "small"),
      seen: fc.boolean(),
      prior: value,
      shown: value,
      current: value,
    }),
    { minLength: 100, maxLength: 300 },
  );

  /** Σ |N − n·p| / (2 ΣN), with every cell counted from scratch. */
  function slowSpread(all, axis) {
    const updates = all.filter(({ shown }) => shown !== null);
    const alike = (one, fields) => updates.filter((other) => fields.every((field) => one[field] === other[field]));
    const rowFields = ["step", "fact", "seen", "prior", "shown"];
    const gaps = updates.map((update) => {
      const row = alike(update, rowFields);
      const pooled = alike(
        update,
        rowFields.filter((field) => field !== axis),
      );
      const having = (some, current) => some.filter((other) => other.current === current).length;
      const gapAt = (current) =>
        Math.abs(having(row, current) - (row.length * having(pooled, current)) / pooled.length);
      return sum(VALUES.map(gapAt)) / row.length; // a row comes up once for each of its updates
    });
    return sum(gaps) / (2 * updates.length);
  }

  it("follow their definitions", () => {
    const property = fc.property(transitions, (all) => {
      const { asymmetry, temporal } = failuresOf(countRules(all));
      expect(asymmetry).toBeCloseTo(slowSpread(all, "fact"), 10);
      expect(temporal).toBeCloseTo(slowSpread(all, "step"), 10);
    });
    fc.assert(property, { seed: 7, numRuns: 20 });
  });

  it("are null, not 0, with nothing to measure", () =>
    expect(Object.values(failuresOf([]))).toEqual([null, null, null, null]));

  it("pool a rule over steps and facts", () => {
    const row = { seen: false, prior: "a", shown: "b" };
    const table = [
      { ...row, step: 1, fact: "large", current: "a", count: 1 },
      { ...row, step: 2, fact: "large", current: "b", count: 1 },
      { ...row, step: 2, fact: "small", current: "b", count: 2 },
    ];
    expect(pooledRules(table)).toEqual([
      { ...row, current: "a", count: 1, share: 0.25 },
      { ...row, current: "b", count: 3, share: 0.75 },
    ]);
    expect(failuresOf(table)).toMatchObject({ egocentric: 0.75, asymmetry: 0, temporal: 0.25 });
  });
});
