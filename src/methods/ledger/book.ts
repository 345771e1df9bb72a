import { distinct } from "../../base/lists.js";
import type { Change, Claim, StoryEvent } from "../../beliefs/events.js";
import { Changes, type OpenChange, saw, settle, without } from "./changes.js";
import type { Note, Ruling, World } from "./notation.js";
import { Stage } from "./stage.js";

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
  /** Somebody missed a change that no reading gave. It is somewhere in these sentences. */
  blanks: { person: string; from: number; to: number }[];
  /** Those who leave only to watch in secret. */
  hiders: Set<string>;
}

export interface Keeping {
  world: World;
  /** People in no event, who are taken to have been there. */
  onlookers?: readonly string[];
}

/** Turns notes into the engine's events, one sentence after another. */
class Keeper implements Book {
  readonly events: StoryEvent[] = [];
  readonly speaksOf = new Map<number, number[]>();
  readonly doubts: Doubt[] = [];
  readonly blanks: Book["blanks"] = [];
  readonly hiders = new Set<string>();
  readonly #changes: Changes;
  readonly #leftAt = new Map<string, number>();
  readonly #stage: Stage;
  readonly #world: World;
  #sentence = 0;

  constructor(readings: readonly Note[][], { world, onlookers = [] }: Keeping) {
    this.#world = world;
    this.#changes = new Changes(readings.flat());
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
        for (const person of people) this.hiders.add(person);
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
        for (const person of people) this.#takeClaims(person, this.#lastHeard(person), note.verb === "trusts");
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
    const change: OpenChange = { kind: "change", sentence: this.#sentence, fact, value, room, inView, ...witnesses };
    if (people[0] !== undefined) change.actor = people[0];
    this.#changes.all.push(change);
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
    const { trustsLater } = this.#world;
    const last = this.#changes.lastOf(note.fact);
    for (const speaker of note.people) {
      const company = this.#stage.companyOf(speaker);
      // Where trust goes by who left first, the talk comes after all have left.
      const everyone = trustsLater && company.length === 0 ? this.#stage.people : company;
      const hearers = note.hearers === "all" ? everyone : note.hearers;
      const knowsBetter = (hearer: string) => last !== undefined && saw(last, hearer) && !saw(last, speaker);
      const trustedBy = trustsLater ? "exit-order" : hearers.filter((hearer) => !knowsBetter(hearer));
      this.events.push({ ...said, speaker, hearers, trustedBy });
    }
  }

  /** The claims of the last sentence in which the person was told anything, or anything of that fact. */
  #lastHeard(person: string, fact?: string): Claim[] {
    const heard = this.events.filter(
      (event): event is Claim =>
        event.kind === "claim" && event.hearers.includes(person) && (fact ?? event.fact) === event.fact,
    );
    return heard.filter(({ sentence }) => sentence === heard.at(-1)?.sentence);
  }

  #takeClaims(person: string, claims: readonly Claim[], trusts: boolean): void {
    for (const claim of claims) {
      const others = { ...claim, hearers: without(claim.hearers, person) };
      const own = { ...claim, hearers: [person], trustedBy: trusts ? [person] : [] };
      this.events.splice(this.events.indexOf(claim), 1, others, own);
    }
  }

  #speakOf(changes: readonly OpenChange[], people: readonly string[]): void {
    this.#changes.markSettled(changes, people);
    const earlier = this.speaksOf.get(this.#sentence) ?? [];
    this.speaksOf.set(this.#sentence, distinct([...earlier, ...changes.map(({ sentence }) => sentence)]));
  }

  #rule(person: string, ruling: Exclude<Ruling, "finds">, fact: string | undefined): void {
    const last = this.#changes.lastOf(fact);
    const told = this.#lastHeard(person, fact);
    const unheard = told.filter(({ speaker, sentence }) => speaker !== undefined && sentence > (last?.sentence ?? 0));
    const isByLabel = told.some(({ speaker }) => speaker === undefined);
    if (ruling === "misses" && unheard.length > 0 && !isByLabel) {
      this.#takeClaims(person, unheard, false);
      return;
    }
    const meant = this.#changes.meantBy(person, fact);
    if (ruling === "misses" && meant.length === 0) {
      const from = (this.#changes.all.at(-1)?.sentence ?? this.#sentence - 2) + 1;
      this.blanks.push({ person, from, to: this.#sentence });
    }
    const inHindsight = ruling === "misses" ? meant.filter(({ sentence }) => sentence < this.#sentence) : [];
    const steps = inHindsight.flatMap((change) => this.#changes.stepsBefore(change, person));
    // Else walking in would show it to them after all.
    for (const change of inHindsight) change.inView = false;
    for (const change of [...steps, ...meant]) settle(change, person, ruling);
    this.#speakOf([...steps, ...meant], [person]);
  }

  #find(people: readonly string[], fact: string | undefined): void {
    const [finder = ""] = people;
    const last = this.#changes.lastOf(fact);
    const changes = distinct([...(last ? [last] : []), ...this.#changes.meantBy(finder, fact)]);
    for (const change of changes) {
      const { fact, value, room, inView } = change;
      // Those who are by and knew it already now know that the finder does.
      const surelySaw = (person: string) =>
        person === change.actor || (this.#changes.isSettled(change, person) && saw(change, person));
      const knowing = this.#stage.companyOf(finder).filter(surelySaw);
      const hidden = change.hidden.filter((person) => knowing.includes(person));
      const found = { fact, value, room, inView, witnesses: [...people, ...knowing], hidden };
      this.events.push({ kind: "change", sentence: this.#sentence, ...found });
    }
    this.#speakOf(changes, people);
  }

  #act(person: string): void {
    const change = this.#changes.all.findLast(({ actor }) => actor !== person);
    if (!change || this.#changes.isSettled(change, person)) return;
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
