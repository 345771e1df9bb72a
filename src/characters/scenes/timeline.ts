import { type Update, updatesOf } from "../../beliefs/engine.js";
import type { Holder } from "../../beliefs/events.js";
import type { SceneEvent } from "./events.js";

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

function presentAfter(event: SceneEvent, present: readonly string[]): readonly string[] {
  if (event.kind === "enter") return [...present, event.who];
  return event.kind === "leave" ? present.filter((person) => person !== event.who) : present;
}

/** A scene's events, and who witnessed each. Adding or removing one takes the same time however many there are. */
export class Timeline {
  readonly #events: SceneEvent[] = [];
  readonly #steps: { update: Update; present: readonly string[] }[] = [];
  readonly #witnessed: ReadonlyMap<string, SceneEvent[]>;

  constructor(
    people: readonly string[],
    readonly presentAtStart: readonly string[],
  ) {
    this.#witnessed = new Map(people.map((person) => [person, []]));
  }

  get events(): readonly SceneEvent[] {
    return this.#events;
  }

  get present(): readonly string[] {
    return this.#steps.at(-1)?.present ?? this.presentAtStart;
  }

  push(event: SceneEvent): void {
    const update = updateOf(event, this.present);
    this.#steps.push({ update, present: presentAfter(event, this.present) });
    this.#events.push(event);
    for (const [person, events] of this.#witnessed) if (update.reaches([person])) events.push(event);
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
