import { decidingUpdate, type Query, updatesOf } from "../../beliefs/engine.js";
import type { Holder } from "../../beliefs/events.js";
import type { Plot } from "./plot.js";

/** Every chain of fewer of the same people, in any order, reality included. */
function shorterChains(people: Holder, most = people.length - 1): Holder[] {
  if (most === 0) return [[]];
  const longer = people.flatMap((first) =>
    shorterChains(
      people.filter((person) => person !== first),
      most - 1,
    ).map((rest) => [first, ...rest]),
  );
  return [[], ...longer];
}

/** Whether the engine gives the holder the expected value, and reality and every shorter chain the real one. */
export function isCertified({ script: { events }, topic: { fact }, holder, values }: Plot, expected: string): boolean {
  const updates = updatesOf(events);
  const valueFor = (chain: Holder, time?: Query["time"]) =>
    decidingUpdate(updates, { holder: chain, fact, time })?.value;
  // Nobody disbelieves what they hold to be true.
  const coherent = events.every(
    (event) =>
      event.kind !== "claim" ||
      event.trustedBy.length > 0 ||
      event.hearers.every((hearer) => valueFor([hearer], event.sentence) !== event.value),
  );
  return (
    coherent && valueFor(holder) === expected && shorterChains(holder).every((chain) => valueFor(chain) === values.real)
  );
}
