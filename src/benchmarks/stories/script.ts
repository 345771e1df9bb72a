import { below, pick, type Random } from "../../base/random.js";
import type { Change, StoryEvent } from "../../beliefs/events.js";
import type { Topic, Wording } from "./wording.js";

type Unnumbered<Event> = Event extends StoryEvent ? Omit<Event, "sentence"> : never;

interface Line {
  text: string;
  event?: Unnumbered<StoryEvent>;
}

/** Who is misread as a witness of a change. */
export type Misread = Pick<Change, "hidden" | "assumed">;

/** A story being written: each step adds a sentence, and the event that it tells. */
export class Script {
  readonly #lines: Line[] = [];

  constructor(
    readonly room: string,
    readonly random: Random,
    readonly wording: Wording,
  ) {}

  get length(): number {
    return this.#lines.length;
  }

  get sentences(): string[] {
    return this.#lines.map(({ text }) => `${text}.`);
  }

  get events(): StoryEvent[] {
    return this.#lines.flatMap(({ event }, index) => (event ? [{ ...event, sentence: index + 1 }] : []));
  }

  gather(people: readonly string[]): void {
    this.#lines.push({
      text: this.#oneOf(this.wording.phrases.enter(people, this.room)),
      event: { kind: "enter", people, room: this.room },
    });
  }

  comeBack(person: string): void {
    const event = { kind: "enter", people: [person], room: this.room } as const;
    this.#lines.push({ text: this.#oneOf(this.wording.phrases.comeBack(person, this.room)), event });
  }

  exit(...people: string[]): void {
    this.#lines.push({
      text: this.#oneOf(this.wording.phrases.exit(people, this.room)),
      event: { kind: "exit", people },
    });
  }

  /** Whoever is still in the room leaves it. */
  clearRoom(): void {
    const inside = new Set<string>();
    for (const event of this.events) {
      if (event.kind === "enter") for (const person of event.people) inside.add(person);
      if (event.kind === "exit") for (const person of event.people) inside.delete(person);
    }
    if (inside.size > 0) this.exit(...inside);
  }

  change(actor: string, topic: Topic, value: string, misread: Misread = {}, at = this.length): void {
    const { fact, inView } = topic;
    const isFirst = !this.#lines.some(({ event }) => event?.kind === "change" && event.fact === fact);
    const clauses = [
      `${actor} ${this.#oneOf(isFirst ? topic.sets(value) : topic.changes(value))}`,
      ...(misread.hidden ?? []).map((person) => this.#oneOf(this.wording.phrases.hidden(person))),
      ...(misread.assumed ?? []).map((person) => this.#oneOf(this.wording.phrases.assumed(person))),
    ];
    this.#lines.splice(at, 0, {
      text: clauses.join(""),
      event: { kind: "change", fact, value, actor, inView, ...misread },
    });
  }

  tell(speaker: string, hearer: string, topic: Topic, value: string, believed: boolean): void {
    const said = this.#oneOf(this.wording.phrases.tell(speaker, hearer, topic.states(value)));
    this.#lines.push({
      text: said + this.#oneOf(believed ? this.wording.phrases.trust(hearer) : this.wording.phrases.distrust(hearer)),
      event: {
        kind: "claim",
        fact: topic.fact,
        value,
        speaker,
        hearers: [hearer],
        trustedBy: believed ? [hearer] : [],
      },
    });
  }

  /** Puts a sentence that changes nothing at a random place after the first. */
  digress(person: string): void {
    const text = this.#oneOf(this.wording.phrases.aside(person));
    const at = 1 + below(this.length, this.random);
    if (!this.#lines.some((line) => line.text === text)) this.#lines.splice(at, 0, { text });
  }

  #oneOf(wordings: readonly string[]): string {
    return pick(wordings, this.random);
  }
}
