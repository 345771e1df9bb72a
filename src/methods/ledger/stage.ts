import { distinct } from "../../base/lists.js";
import { plain } from "../../base/text.js";
import type { Entry, Exit } from "../../beliefs/events.js";
import { Presence } from "../../beliefs/presence.js";
import type { Note } from "./notation.js";

/** Where a story opens, until it names the place. */
const UNNAMED = "the scene";

/** Those whom a story never brings in: their first event shows that they were there. */
function thereAllAlong(notes: readonly Note[]): string[] {
  const met = new Map<string, boolean>();
  for (const note of notes) {
    const arrives = note.verb === "enters" || note.verb === "believes";
    for (const person of note.people) if (!met.has(person)) met.set(person, !arrives);
    const hearers = note.verb === "tells" && note.hearers !== "all" ? note.hearers : [];
    for (const person of hearers) if (!met.has(person)) met.set(person, false);
  }
  return [...met].flatMap(([person, there]) => (there ? person : []));
}

/** Who and what is in which room. Prose leaves most of that unsaid, and this fills it in. */
export class Stage {
  readonly #presence = new Presence();
  readonly #placed = new Set<string>();
  readonly #hiding = new Set<string>();
  /** For those who are in no room: who left with them, and how many changes there had been. */
  readonly #gone = new Map<string, { company: readonly string[]; changes: number }>();
  /** Those who came in with no room named. */
  readonly #guessed = new Set<string>();
  readonly #lastRooms = new Map<string, string>();
  /** The rooms that things, such as a box, are anywhere said to be in. */
  readonly #statedRooms = new Map<string, string>();
  #changes = 0;
  #waiting: string[];
  #openingName: string | undefined;
  #lastEntered: string | undefined;
  #action: string | undefined;

  constructor(
    notes: readonly Note[],
    onlookers: readonly string[],
    readonly emit: (event: Omit<Entry, "sentence"> | Omit<Exit, "sentence">) => void,
  ) {
    this.#waiting = [...thereAllAlong(notes), ...onlookers];
    const entered = notes.flatMap((note) => (note.verb === "enters" && note.room) || []);
    const rooms = new Map(entered.map((room) => [plain(room), room]));
    const stated = notes.flatMap((note) => (note.verb === "sets" ? note : []));
    const containers = new Set(stated.map(({ value }) => plain(value)));
    for (const { fact, value, people } of stated) {
      const room = people.length === 0 && containers.has(plain(fact)) && rooms.get(plain(value));
      if (room) this.#statedRooms.set(plain(fact), room);
    }
  }

  enter(people: readonly string[], named?: string): void {
    // Whoever walks into "the kitchen" as a newcomer, or after missing something, has joined the others there.
    const joins = (person: string) =>
      !this.#placed.has(person) || (this.#gone.get(person)?.changes ?? Infinity) < this.#changes;
    if (named && this.#action === UNNAMED && people.every(joins)) this.#openingName ??= named;
    const room = named === undefined ? this.#here : this.#canonical(named);
    this.#lastEntered = room;
    this.#put(people, room);
    if (named === undefined) for (const person of people) this.#guessed.add(person);
  }

  leave(people: readonly string[]): void {
    this.#presence.exit(people);
    for (const person of people) {
      this.#hiding.delete(person);
      this.#placed.add(person);
      this.#gone.set(person, { company: people, changes: this.#changes });
    }
    this.emit({ kind: "exit", people });
  }

  hide(people: readonly string[]): void {
    this.leave(people);
    for (const person of people) this.#hiding.add(person);
  }

  /** Where a fact changes, and who is there. Actors are brought to the spot, as they must have come to it. */
  siteOf(fact: string, value: string, actors: readonly string[]): { room: string; there: string[]; hidden: string[] } {
    const stated = this.#statedRooms.get(plain(fact)) ?? this.#statedRooms.get(plain(value));
    const isSure = (actor: string) => !this.#guessed.has(actor) || !this.#lastRooms.has(fact);
    const room =
      actors
        .filter(isSure)
        .map((actor) => this.#presence.roomOf(actor))
        .find(Boolean) ??
      (stated && this.#canonical(stated)) ??
      this.#lastRooms.get(fact) ??
      this.#lastEntered ??
      this.#here;
    const absent = actors.filter((actor) => this.#presence.roomOf(actor) !== room);
    const arriving = distinct([...this.#waiting.filter((person) => !this.#placed.has(person)), ...absent]);
    if (arriving.length > 0) this.#put(arriving, room);
    this.#waiting = [];
    this.#changes++;
    this.#action = room;
    this.#lastRooms.set(fact, room);
    return { room, there: this.#presence.peopleIn(room), hidden: [...this.#hiding] };
  }

  companyOf(person: string): string[] {
    const unplaced = this.#waiting.filter((other) => !this.#placed.has(other));
    const company = this.#gone.get(person)?.company.filter((other) => this.#gone.has(other)) ?? [
      ...this.#presence.peopleIn(this.#presence.roomOf(person) ?? this.#here),
      ...unplaced,
      ...this.#hiding,
    ];
    return company.filter((other) => other !== person);
  }

  get people(): string[] {
    return [...this.#placed];
  }

  get #here(): string {
    return this.#action ?? this.#lastEntered ?? UNNAMED;
  }

  #canonical(room: string): string {
    return room === this.#openingName ? UNNAMED : room;
  }

  #put(people: readonly string[], room: string): void {
    this.#presence.enter(people, room);
    for (const person of people) {
      this.#hiding.delete(person);
      this.#gone.delete(person);
      this.#guessed.delete(person);
      this.#placed.add(person);
    }
    this.emit({ kind: "enter", people, room });
  }
}
