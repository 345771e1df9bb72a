import { groupBy } from "../base/lists.js";
import { believe } from "./hardcoded.js";
import { allTrials, keyOf, NONE, TREATS, type Treat, type Trial } from "./trials.js";

export const SPLITS = ["train", "test", "corrected", "held"] as const;
export type Split = (typeof SPLITS)[number];

/** Informed, Uninformed, Misinformed or Gettier (right by luck: the treat left and came back unseen). */
const KNOWLEDGE = ["I", "U", "M", "G"] as const;
type Knowledge = (typeof KNOWLEDGE)[number];

export const STATES = ["absent", ...KNOWLEDGE.flatMap((large) => KNOWLEDGE.map((small) => large + small))];

function knowledgeOf({ steps }: Trial, treat: Treat): Knowledge {
  const events = steps.filter(({ shown }) => shown[treat] !== NONE);
  const [last, lastSeen] = [events.at(-1), events.findLast(({ vision }) => vision)];
  if (!lastSeen) return "U";
  if (last?.vision) return "I";
  return lastSeen.shown[treat] === last?.shown[treat] ? "G" : "M";
}

/** What the opponent knows at the end: a letter for the large treat and one for the small, or "absent". */
export const stateOf = (trial: Trial): string =>
  trial.present ? TREATS.map((treat) => knowledgeOf(trial, treat)).join("") : "absent";

/** 32-bit FNV-1a of ASCII text. */
export function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}

function wasEverWrong(trial: Trial): boolean {
  const truth = believe(trial, "player");
  return believe(trial, "opponent").some((belief, step) =>
    TREATS.some((treat) => belief[treat] !== NONE && belief[treat] !== truth[step]?.[treat]),
  );
}

/** `corrected` trials show a false belief on the way, which is the rule under test, so they are kept from `train`. */
export function splitOf(trial: Trial): Split {
  if (/[MG]/.test(stateOf(trial))) return "held";
  if (trial.present && wasEverWrong(trial)) return "corrected";
  return fnv1a(keyOf(trial)) % 11 === 0 ? "test" : "train";
}

let bySplit: Map<Split, Trial[]> | undefined;

/** The trials of those splits, in the order of their keys. */
export function trialsIn(...splits: readonly Split[]): Trial[] {
  bySplit ??= groupBy(allTrials(), splitOf);
  const wanted = new Set(splits.flatMap((split) => bySplit?.get(split) ?? []));
  return allTrials().filter((trial) => wanted.has(trial));
}
