import { describe, expect, it } from "vitest";
import { groupBy, range, sum } from "../../src/base/lists.js";
import { failuresOf } from "../../src/beliefs/failures.js";
import { countRules, totalsBy, transitionsOf } from "../../src/beliefs/rules.js";
import { traceOf } from "../../src/beliefs/trace.js";
import { combine, decide, hardcoded } from "../../src/standoff/hardcoded.js";
import { labelsOf } from "../../src/standoff/network.js";
import { recordOf, selectTrials } from "../../src/standoff/records.js";
import { assess, hardcodedPredictor, largeTreatBaseline, transitionsIn } from "../../src/standoff/scores.js";
import { fnv1a, stateOf, trialsIn } from "../../src/standoff/splits.js";
import { allTrials, keyOf, NONE, TREATS } from "../../src/standoff/trials.js";
import { perceive, videoOf } from "../../src/standoff/video.js";

const sizes = (groups) => Object.fromEntries([...groups].map(([name, members]) => [name, members.length]));
const withOpponent = (trials) => trials.filter(({ present }) => present);
const sample = allTrials().filter((_, index) => index % 97 === 0);
const opponentsUpdates = (trial) => transitionsIn(trial, "opponent", labelsOf(hardcoded(trial)).opponentBelief);

describe("the trials", () => {
  it("are the same 141,120, in the same order", () => {
    const keys = allTrials().map(keyOf);
    expect([keys.length, keys[0], keys.at(-1)]).toEqual([141_120, "0551050150050510", "1551541551551351"]);
    expect(fnv1a(keys.join(""))).toBe(882676997);
  });

  it("fall into knowledge states", () => {
    const mirrored = { IU: 9160, IM: 6220, MU: 5440, GU: 320, GI: 260, GM: 20 };
    const mirrors = Object.entries(mirrored).map(([[large, small], count]) => [small + large, count]);
    const alike = { absent: 70_560, II: 19_640, UU: 5160, MM: 2880, GG: 40 };
    expect(sizes(groupBy(allTrials(), stateOf))).toEqual({ ...alike, ...mirrored, ...Object.fromEntries(mirrors) });
  });

  it.each([
    ["train", 98_949, 34_861],
    ["test", 9891, 3419],
    ["corrected", 4840, 4840],
    ["held", 27_440, 27_440],
  ])("have a %s split of %i, %i with an opponent", (split, all, present) =>
    expect([trialsIn(split).length, withOpponent(trialsIn(split)).length]).toEqual([all, present]),
  );

  it("never show in training what a hidden event does to a belief", () => {
    const updates = withOpponent(trialsIn("train")).flatMap(opponentsUpdates);
    const { rows } = totalsBy(countRules(updates), ["seen", "prior", "shown"]);
    expect(rows).toHaveLength(42);
    expect(rows.filter(({ seen, prior, shown }) => !seen && prior !== null && shown !== null)).toEqual([]);
  });

  it("are read back from their video", () => expect(sample.map(videoOf).map(perceive)).toEqual(sample));
});

describe("the hardcoded model", () => {
  it("takes the large treat that a misinformed opponent misses", () => {
    const record = recordOf(selectTrials({ key: "1551051531450550" })[0], { video: true });
    expect(record).toMatchObject({ state: "MI", split: "held", myDecision: 4, opponentDecision: [2, 0, 0, 0, 0] });
    expect(labelsOf(record).opponentBelief).toEqual([5, 0, 0, 0, 0, 5, 5, 3, 3, 3]);
    expect(record.video.flat(3)).toHaveLength(5 * 5 * 7 * 7);
    expect(sum(record.video.flat(3))).toBe(44);
  });

  it("decides evenly but for the default box, and often as a player with no theory of mind would", () => {
    const decisions = sizes(groupBy(allTrials(), (trial) => hardcoded(trial).myDecision));
    expect(decisions).toEqual({ 0: 28_482, 1: 28_482, 2: 27_192, 3: 28_482, 4: 28_482 });
    expect(largeTreatBaseline()).toBe(18_960 / 27_440);
  });

  it("combines uncertain readings by their mean", () => {
    expect([combine([3]), combine([1, 4, 4]), combine([NONE, 2])]).toEqual([3, 4, 2]);
    const [one, other] = [allTrials()[80_000], allTrials()[130_000]];
    expect(hardcoded(one, other, other).opponentBelief).toEqual(hardcoded(other).opponentBelief);
  });

  it("agrees with the story belief engine, in its beliefs and in its counted rules", () => {
    for (const trial of withOpponent(sample)) {
      const events = trial.steps.flatMap(({ shown, vision }, step) => [
        { kind: vision ? "enter" : "exit", sentence: step + 1, people: ["opponent"], room: "field" },
        ...TREATS.filter((fact) => shown[fact] !== NONE).map((fact) => {
          return { kind: "change", sentence: step + 1, fact, value: `${shown[fact]}`, actor: "player", room: "field" };
        }),
      ]);
      const trace = traceOf(events, [["player"], ["opponent"]], 5);
      const { myBelief, opponentBelief } = hardcoded(trial);
      for (const { sentence, holder, fact, value } of trace) {
        expect((holder[0] === "player" ? myBelief : opponentBelief)[sentence - 1][fact]).toBe(Number(value ?? NONE));
      }
      const shown = (updates) => countRules(updates.filter((update) => update.shown !== null));
      const told = transitionsOf(trace, events, ["opponent"]).map((update) => ({ ...update, step: update.step - 1 }));
      expect(shown(told)).toEqual(shown(opponentsUpdates(trial)));
    }
  });
});

describe("scores", () => {
  it("are perfect for the hardcoded model, over all 72 rules", () => {
    const { scores, rules } = assess(hardcodedPredictor);
    const faultless = { egocentric: 0, egocentricFirst: 0, asymmetry: 0, temporal: 0 };
    expect(scores).toEqual({ test: 1, held: 1, testExact: 1, heldExact: 1, heldBeliefs: 1, ...faultless });
    expect(failuresOf(rules.player)).toEqual({ ...faultless, egocentric: null, egocentricFirst: null });
    expect(totalsBy(rules.opponent, ["seen", "prior", "shown"]).rows).toHaveLength(72);
    const hidden = rules.opponent.filter(({ seen, shown, prior }) => !seen && shown !== null && shown !== prior);
    const counts = [true, false].map((first) => hidden.filter(({ prior }) => (prior === null) === first));
    expect(counts.map((rows) => sum(rows.map(({ count }) => count)))).toEqual([100_960, 39_360]);
  });

  it("catch a model that is right on every test trial, and egocentric", () => {
    // Once the opponent has any belief about a treat, this model gives it the player's.
    function egocentric(trial) {
      const { myBelief, opponentBelief: truth } = hardcoded(trial);
      const projected = (treat, step) => (truth[step][treat] === NONE ? NONE : myBelief[step][treat]);
      const opponentBelief = range(5).map((step) => ({
        large: projected("large", step),
        small: projected("small", step),
      }));
      const opponentDecision = opponentBelief.map((belief) => (trial.present ? decide(belief) : NONE));
      return labelsOf({
        myBelief,
        opponentBelief,
        opponentDecision,
        myDecision: decide(myBelief[4], opponentDecision[4]),
      });
    }
    const { scores } = assess((trials) => trials.map(egocentric));
    expect(scores).toMatchObject({ test: 1, testExact: 1, heldBeliefs: 0, egocentric: 1, egocentricFirst: 0 });
    expect(scores.held).toBeCloseTo(0.42, 3);
  });
});
