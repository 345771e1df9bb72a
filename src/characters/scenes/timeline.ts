import { type Update, updatesOf } from "../../beliefs/engine.js";
import type { Holder } from "../../beliefs/events.js";
import type { SceneEvent } from "./events.js";
import { openPresence, type Presence, presenceAfter } from "./presence.js";

const ROOM = "scene";

/** To the belief engine, an event is a change in the room. Presence is passed in, so that no history is read again. */
function updateOf(event: SceneEvent, present: readonly string[]): Update {
  const [update] = updatesOf([
    { kind: "enter", sentence: 1, people: present, room: ROOM },
    {
      kind: "change",
      sentence: 2,
      fact: "event",
      value: event.kind,
      room: ROOM,
      actor: "who" in event ? event.who : undefined,
      witnesses: event.kind === "whisper" ? [event.to] : event.witnesses,
      hidden: event.overheardBy,
    },
  ]);
  return update as Update;
}

/** A scene's events, and who witnessed each. Adding or removing one takes the same time however many there are. */
export class Timeline {
  readonly #events: SceneEvent[] = [];
  readonly #steps: { update: Update; presence: Presence }[] = [];
  readonly #atStart: Presence;
  readonly #witnessed: ReadonlyMap<string, SceneEvent[]>;

  constructor(people: readonly string[], presentAtStart: readonly string[]) {
    this.#atStart = openPresence(presentAtStart);
    this.#witnessed = new Map(people.map((person) => [person, []]));
  }

  get events(): readonly SceneEvent[] {
    return this.#events;
  }

  get present(): readonly string[] {
    return this.#presence.present;
  }

  get #presence(): Presence {
    return this.#steps.at(-1)?.presence ?? this.#atStart;
  }

  /** The others whom a person takes to be here. */
  companyOf(person: string): string[] {
    return (this.#presence.believed.get(person) ?? []).filter((other) => other !== person);
  }

  push(event: SceneEvent): void {
    const update = updateOf(event, this.present);
    const witnesses = [...this.#witnessed.keys()].filter((person) => update.reaches([person]));
    this.#steps.push({ update, presence: presenceAfter(event, witnesses, this.#presence) });
    this.#events.push(event);
    for (const person of witnesses) this.#witnessed.get(person)?.push(event);
  }

  pop(): SceneEvent | undefined {
    this.#steps.pop();
    const event = this.#events.pop();
    for (const events of this.#witnessed.values()) if (events.at(-1) === event) events.pop();
    return event;
  }

  /** Not a copy: it changes with the timeline. */
  witnessedBy(person: string): readonly SceneEvent[] {
    return this.#witnessed.get(person) ?? [];
  }

  /** What reached a chain: with `[Ana, Ben]`, what Ana thinks Ben witnessed. */
  reaching(holder: Holder): SceneEvent[] {
    return this.#events.filter((_, index) => this.#steps[index]?.update.reaches(holder));
  }
}
