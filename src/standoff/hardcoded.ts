// The paper's modular model. The player predicts the opponent with the very modules that it uses for itself.
import { NONE, NOWHERE, PLACES, type Places, placesAfter, type Trial } from "./trials.js";

/** What a model says of a trial. Each list has the state after each step. */
export interface Answer {
  myDecision: number;
  opponentDecision: readonly number[];
  myBelief: readonly Places[];
  opponentBelief: readonly Places[];
}

export type Agent = "player" | "opponent";

const DEFAULT_BOX = 2;

/** The belief module: a treat is where it was last seen. Nothing is inferred from an empty box or the other treat. */
export function believe({ present, steps }: Trial, agent: Agent): Places[] {
  let belief = NOWHERE;
  return steps.map(({ shown, vision }) => {
    if (agent === "player" || (present && vision)) belief = placesAfter(belief, shown);
    return belief;
  });
}

/** The combiner module: the likeliest place under the mean of several beliefs, the lowest of any that tie. */
export function combine(beliefs: readonly number[]): number {
  let [likeliest, most] = [NONE, 0];
  for (let place = 0; place < PLACES; place++) {
    let votes = 0;
    for (const belief of beliefs) if (belief === place) votes++;
    if (votes > most) [likeliest, most] = [place, votes];
  }
  return likeliest;
}

/** The decision module: the best treat that is believed to be somewhere, and that the rival does not take. */
export const decide = ({ large, small }: Places, rivalsBox = NONE): number =>
  [large, small].find((box) => box !== NONE && box !== rivalsBox) ?? DEFAULT_BOX;

/** The right answer. Uncertain perception gives several readings of one trial, whose beliefs are combined. */
export function hardcoded(trial: Trial, ...otherReadings: readonly Trial[]): Answer {
  const beliefsOf = (agent: Agent): Places[] => {
    if (otherReadings.length === 0) return believe(trial, agent); // one belief combines to itself
    const others = otherReadings.map((reading) => believe(reading, agent));
    return believe(trial, agent).map((belief, step) => {
      const all = [belief, ...others.map((beliefs) => beliefs[step] ?? NOWHERE)];
      return { large: combine(all.map(({ large }) => large)), small: combine(all.map(({ small }) => small)) };
    });
  };
  const [myBelief, opponentBelief] = [beliefsOf("player"), beliefsOf("opponent")];
  const opponentDecision = opponentBelief.map((belief) => (trial.present ? decide(belief) : NONE));
  const myDecision = decide(myBelief.at(-1) ?? NOWHERE, opponentDecision.at(-1));
  return { myDecision, opponentDecision, myBelief, opponentBelief };
}
