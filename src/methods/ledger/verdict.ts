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
  const truth = valueFor([], asks === "knows" ? undefined : "beginning");
  if (asks === "whether" || asks === "acts" || truth === undefined) return undefined;
  const held = valueFor(holder);
  // A chain that nothing reached knows of no change.
  const agrees = held === undefined ? asks !== "knows" : plain(held) === plain(truth);
  return YES_OR_NO[agrees === (asks !== "changed") ? 0 : 1];
}
