import { decidingUpdate, type Query, updatesOf } from "../../beliefs/engine.js";
import type { StoryEvent } from "../../beliefs/events.js";
import { readByPattern } from "../../benchmarks/patterns/read.js";
import { choiceNamed } from "../../models/resolve.js";
import type { Problem } from "../../problems/problem.js";

/** What the engine makes of one problem. Answers are the text of a choice, where they name one. */
export interface Verdict {
  by: "pattern" | "model";
  /** Null where nothing reaches the holder. */
  answer: string | null;
  deciding?: { sentence: number; text: string };
  /** The answer if coming into a room showed nothing. */
  withoutArrivals?: string;
  /** The shortcuts' answers. */
  reality?: string;
  first?: string;
}

/** Where a fact really ends up, and where it began. */
export function shortcutsIn(events: readonly StoryEvent[], fact: string): Pick<Verdict, "reality" | "first"> {
  const values = events.flatMap((event) => (event.kind === "change" && event.fact === fact ? event.value : []));
  return { reality: values.at(-1), first: values[0] };
}

function valueWithoutArrivals(events: readonly StoryEvent[], query: Query): string | undefined {
  const closed = events.map((event) => (event.kind === "change" ? { ...event, inView: false } : event));
  return decidingUpdate(updatesOf(closed), query)?.value;
}

export function verdictByPattern(problem: Problem): Verdict | undefined {
  const reading = readByPattern(problem);
  if (!reading) return undefined;
  const { sentences, events, query } = reading;
  const update = decidingUpdate(updatesOf(events), query);
  return {
    by: "pattern",
    answer: update ? (choiceNamed(update.value, problem.choices ?? []) ?? update.value) : null,
    deciding: update && { sentence: update.sentence, text: sentences[update.sentence - 1] ?? "" },
    withoutArrivals: valueWithoutArrivals(events, query),
    ...shortcutsIn(events, query.fact),
  };
}
