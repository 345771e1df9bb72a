import { distinct } from "../../base/lists.js";
import type { SceneEvent } from "./events.js";

type Names = readonly string[];

export interface Presence {
  present: Names;
  /** Whom each person takes to be here. */
  believed: ReadonlyMap<string, Names>;
  /** Those who came in before named witnesses only, and who has noticed each. */
  hidden: ReadonlyMap<string, Names>;
}

export const openPresence = (present: Names): Presence => ({
  present,
  believed: new Map(present.map((person) => [person, present])),
  hidden: new Map(),
});

/** Who is here after an event, really and to each person. */
export function presenceAfter(event: SceneEvent, witnesses: Names, before: Presence): Presence {
  if (event.kind === "narration") return before;
  const { kind, who } = event;
  const isOpen = kind !== "whisper" && !event.witnesses;
  // A voice with named witnesses may come from outside, so it places nobody.
  const givesAway = before.hidden.has(who) && (kind === "whisper" || isOpen);
  if (kind !== "enter" && kind !== "leave" && !givesAway) return before;

  const moved = (names: Names = []) =>
    kind === "leave" ? names.filter((name) => name !== who) : distinct([...names, who]);
  const present = moved(before.present);
  const believed = new Map(before.believed);
  const hidden = new Map(before.hidden);
  for (const witness of witnesses) believed.set(witness, moved(believed.get(witness)));
  if (isOpen || kind === "leave") hidden.delete(who);
  else hidden.set(who, distinct([...(hidden.get(who) ?? []), ...witnesses]));
  if (kind === "enter")
    believed.set(
      who,
      present.filter((person) => hidden.get(person)?.includes(who) ?? true),
    );
  return { present, believed, hidden };
}
