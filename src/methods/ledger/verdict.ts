import { plain } from "../../base/text.js";
import { decidingUpdate, type Update } from "../../beliefs/engine.js";
import type { Question } from "./notation.js";

export const YES_OR_NO = ["Yes", "No"];

export const isYesOrNo = ({ asks }: Question): boolean => ["same", "changed", "knows", "whether"].includes(asks);

/** The engine's own answer, if the question is one that values settle. */
export function verdictOn({ holder, fact, asks }: Question, updates: readonly Update[]): string | undefined {
  if (fact === undefined) return undefined;
  const valueFor = (chain: string[], time?: "beginning") =>
    decidingUpdate(updates, { holder: chain, fact, time })?.value;
  if (asks === "now" || asks === "first") return valueFor(holder, asks === "first" ? "beginning" : undefined);
  if (asks === "whether" || asks === "acts" || valueFor([]) === undefined) return undefined;
  const [held, heldFirst] = [valueFor(holder), valueFor(holder, "beginning")];
  // For someone who was misled from the start, "still" is about their mistake.
  const wasEverSo = updates.some((update) => update.fact === fact && update.value === heldFirst && update.reaches([]));
  const compared = asks === "knows" ? valueFor([]) : wasEverSo ? valueFor([], "beginning") : heldFirst;
  // A chain that nothing reached knows of no change.
  const agrees = held === undefined ? asks !== "knows" : plain(held) === plain(compared ?? "");
  return YES_OR_NO[agrees === (asks !== "changed") ? 0 : 1];
}
