import { distinct, groupBy, range } from "../base/lists.js";
import { type Update, updatesOf } from "./engine.js";
import type { Holder, StoryEvent } from "./events.js";

/** What one holder believes of one fact after one sentence. Null is "unknown". */
export interface TraceCell {
  sentence: number;
  holder: Holder;
  fact: string;
  value: string | null;
}

/** A sparse set of cells: an absent cell says nothing. */
export type Trace = readonly TraceCell[];

/** The true trace of the holders after each of the story's sentences; by default, for every fact. */
export function traceOf(
  events: readonly StoryEvent[],
  holders: readonly Holder[],
  sentences: number = events.at(-1)?.sentence ?? 0,
  only?: readonly string[],
): Trace {
  const updates = updatesOf(events);
  const facts = only ?? distinct(updates.map(({ fact }) => fact));
  const bySentence = groupBy(updates.keys(), (index) => Math.max(1, updates[index]?.sentence ?? 1));
  // Of the updates so far, the last in the events' order decides: a story may tell them in another.
  const deciding = holders.map(() => new Map<string, number>());
  return range(sentences).flatMap((before) =>
    holders.flatMap((holder, at) => {
      const held = deciding[at] as Map<string, number>;
      for (const index of bySentence.get(before + 1) ?? []) {
        const { fact, reaches } = updates[index] as Update;
        if (index > (held.get(fact) ?? -1) && reaches(holder)) held.set(fact, index);
      }
      return facts.map((fact) => ({
        sentence: before + 1,
        holder,
        fact,
        value: updates[held.get(fact) ?? -1]?.value ?? null,
      }));
    }),
  );
}

/** "reality", "Ana", or "Ana > Ben" for what Ana thinks Ben believes. */
export const nameOf = (holder: Holder): string => holder.join(" > ") || "reality";
