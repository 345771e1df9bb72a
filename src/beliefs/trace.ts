import { decidingUpdate, updatesOf } from "./engine.js";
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

/** The true trace of the holders, for every fact, after each of the story's sentences. */
export function traceOf(
  events: readonly StoryEvent[],
  holders: readonly Holder[],
  sentences: number = events.at(-1)?.sentence ?? 0,
): Trace {
  const updates = updatesOf(events);
  const facts = [...new Set(updates.map(({ fact }) => fact))];
  return Array.from({ length: sentences }, (_, index) => index + 1).flatMap((sentence) =>
    holders.flatMap((holder) =>
      facts.map((fact) => {
        const value = decidingUpdate(updates, { holder, fact, time: sentence })?.value ?? null;
        return { sentence, holder, fact, value };
      }),
    ),
  );
}

/** "reality", "Ana", or "Ana > Ben" for what Ana thinks Ben believes. */
export const nameOf = (holder: Holder): string => holder.join(" > ") || "reality";
