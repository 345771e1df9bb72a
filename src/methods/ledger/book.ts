import { distinct } from "../../base/lists.js";
import type { Change, Claim, StoryEvent } from "../../beliefs/events.js";
import type { Note, Ruling, World } from "./notation.js";
import { Stage } from "./stage.js";

/** A change whose witnesses a later sentence may still settle. */
interface Entry extends Change {
  witnesses: string[];
  hidden: string[];
  assumed: string[];
}

/** Somebody acts on a change that the story never says they saw or missed. */
export interface Doubt {
  person: string;
  sentence: number;
  change: Change;
  /** The value before that change. */
  earlier: string;
}

export interface Book {
  events: StoryEvent[];
  /** For sentences that settle a witness: the sentences of the changes that they speak of. */
  speaksOf: Map<number, number[]>;
  doubts: Doubt[];
}

export interface Keeping {
  world: World;
  /** People in no event, who are taken to have been there. */
  onlookers?: readonly string[];
}

const without = (people: readonly string[], person: string): string[] => people.filter((other) => other !== person);

function settle(change: Entry, person: string, ruling: Exclude<Ruling, "finds">): void {
  for (const list of ["witnesses", "hidden", "assumed"] as const) change[list] = without(change[list], person);
  if (ruling === "sees") change.witnesses.push(person);
  else if (ruling === "spies") change.hidden.push(person);
  else if (ruling === "overlooks") change.assumed.push(person);
}

/** Turns notes into the engine's events, one sentence after another. */
class Keeper implements Book {
  readonly events: StoryEvent[] = [];
  readonly speaksOf = new Map<number, number[]>();
  readonly doubts: Doubt[] = [];
  readonly #changes: Entry[] = [];
  readonly #settled = new Map<Entry, string[]>();
  /** Each person and fact that a note anywhere rules on. */
  readonly #ruledOn: Set<string>;
  readonly #leftAt = new Map<string, number>();
  readonly #stage: Stage;
  readonly #world: World;
  #sentence = 0;

  constructor(readings: readonly Note[][], { world, onlookers = [] }: Keeping) {
    this.#world = world;
    const rulings = readings.flat().flatMap((note) => ("fact" in note && !("value" in note) ? note : []));
    this.#ruledOn = new Set(rulings.flatMap(({ people, fact }) => people.map((person) => `${person}\n${fact}`)));
    this.#stage = new Stage(readings.flat(), onlookers, (event) =>
      this.events.push({ ...event, sentence: this.#sentence }),
    );
    for (const notes of readings) {
      this.#sentence++;
      for (const note of notes) this.#take(note);
    }
  }

  #take(note: Note): void {
    const { people } = note;
    switch (note.verb) {
      case "enters":
        this.#stage.enter(people, note.room);
        break;
      case "leaves":
        for (const person of people) this.#leftAt.set(person, this.#sentence);
        this.#stage.leave(people);
        break;
      case "hides":
        this.#stage.hide(people);
        break;
      case "sets":
        this.#set(note);
        break;
      case "tells":
      case "believes":
        this.#claim(note);
        break;
      case "doubts":
      case "trusts":
        for (const person of people) this.#takeClaim(person, note.verb === "trusts");
        break;
      case "acts":
        for (const person of people) this.#act(person);
        break;
      case "finds":
        this.#find(people, note.fact);
        break;
      default:
        for (const person of people) this.#rule(person, note.verb, note.fact);
    }
  }

  #set({ people, fact, value, open }: Extract<Note, { verb: "sets" }>): void {
    const { room, there, hidden } = this.#stage.siteOf(fact, value, people);
    const inView = open || this.#world.seesInside;
    const witnesses = { witnesses: there, hidden, assumed: [] };
    const change: Entry = { kind: "change", sentence: this.#sentence, fact, value, room, inView, ...witnesses };
    if (people[0] !== undefined) change.actor = people[0];
    this.#changes.push(change);
    this.events.push(change);
  }

  #claim(note: Extract<Note, { verb: "tells" | "believes" }>): void {
    const said = { kind: "claim", sentence: this.#sentence, fact: note.fact, value: note.value } as const;
    if (note.verb === "believes") {
      this.events.push({ ...said, hearers: note.people, trustedBy: note.people });
      // Those who are by know what the label led them to think, as if they had said it themselves.
      const bystanders = distinct([...note.people, ...this.#stage.companyOf(note.people[0] ?? "")]);
      for (const speaker of bystanders) this.events.push({ ...said, speaker, hearers: note.people, trustedBy: [] });
      return;
    }
    for (const speaker of note.people) {
      const hearers = note.hearers === "all" ? this.#stage.audienceOf(speaker) : note.hearers;
      this.events.push({ ...said, speaker, hearers, trustedBy: this.#world.trustsLater ? "exit-order" : hearers });
    }
  }

  #takeClaim(person: string, trusts: boolean): void {
    const at = this.events.findLastIndex((event) => event.kind === "claim" && event.hearers.includes(person));
    const claim = this.events[at] as Claim | undefined;
    if (!claim) return;
    const others = { ...claim, hearers: without(claim.hearers, person) };
    this.events.splice(at, 1, others, { ...claim, hearers: [person], trustedBy: trusts ? [person] : [] });
  }

  /**
   * The changes that a ruling speaks of: the named fact's last, and all told with or after it. A fact that has never
   * moved is not what somebody missed, if something else has happened since: the model named one thing in two ways.
   */
  #changesMeant(person: string, fact: string | undefined): Entry[] {
    const byOthers = this.#changes.filter(({ actor }) => actor !== person);
    const named = this.#changes.filter((change) => change.fact === fact);
    const moved = named.length > 1 ? named.at(-1) : undefined;
    const from = (moved ?? byOthers.at(-1))?.sentence ?? Infinity;
    const hasItsOwn = (change: Entry) => this.#ruledOn.has(`${person}\n${change.fact}`);
    return byOthers.filter((change) => change.sentence >= from && (change.fact === fact || !hasItsOwn(change)));
  }

  #speakOf(changes: readonly Entry[], people: readonly string[]): void {
    for (const change of changes) this.#settled.set(change, [...(this.#settled.get(change) ?? []), ...people]);
    const earlier = this.speaksOf.get(this.#sentence) ?? [];
    this.speaksOf.set(this.#sentence, distinct([...earlier, ...changes.map(({ sentence }) => sentence)]));
  }

  #rule(person: string, ruling: Exclude<Ruling, "finds">, fact: string | undefined): void {
    const changes = this.#changesMeant(person, fact);
    for (const change of changes) {
      settle(change, person, ruling);
      // Else walking in would show it to them after all.
      if (ruling === "misses" && change.sentence < this.#sentence) change.inView = false;
    }
    this.#speakOf(changes, [person]);
  }

  #find(people: readonly string[], fact: string | undefined): void {
    const named = this.#changes.findLast((change) => change.fact === fact);
    const changes = distinct([...this.#changesMeant(people[0] ?? "", fact), ...(named ? [named] : [])]);
    for (const { fact, value, room, inView } of this.#changes.filter((change) => changes.includes(change))) {
      this.events.push({ kind: "change", sentence: this.#sentence, fact, value, room, inView, witnesses: people });
    }
    this.#speakOf(changes, people);
  }

  #act(person: string): void {
    const change = this.#changes.findLast(({ actor }) => actor !== person);
    if (!change || this.#settled.get(change)?.includes(person)) return;
    // Somebody whom the story had already sent away needs no guess.
    if ((this.#leftAt.get(person) ?? Infinity) < change.sentence && !change.witnesses.includes(person)) return;
    const before = this.events.slice(0, this.events.indexOf(change));
    const earlier = before.findLast((event): event is Change | Claim => "fact" in event && event.fact === change.fact);
    if (earlier && earlier.value !== change.value) {
      this.doubts.push({ person, sentence: this.#sentence, change, earlier: earlier.value });
    }
  }
}

/** The events of a story, from the notes on each of its sentences. Presence decides the witnesses, unless a note does. */
export const bookOf = (readings: readonly Note[][], keeping: Keeping): Book => new Keeper(readings, keeping);
