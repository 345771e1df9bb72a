import { plain } from "../../base/text.js";
import type { Note } from "./notation.js";

/** Split at spaces alone, so that "potato" is no part of "sweet_potato". */
const wordsOf = (name: string): string[] =>
  name
    .replace(/^(the|an?) /i, "")
    .split(/\s+/)
    .map(plain);

type Shortens = (short: readonly string[], long: readonly string[]) => boolean;

const TITLE = /^(mr|mrs|ms|miss|dr)$/;

/** "Hale" for "Mr Hale", "Ana" or "Ms Diaz" for "Ana Diaz"; but not "Mrs Hale" for "Mr Hale". */
const byAnyWords: Shortens = (short, long) =>
  short.every(
    (word, at) =>
      long.includes(word) || (at === 0 && short.length > 1 && TITLE.test(word) && !TITLE.test(long[0] ?? "")),
  );

/** "ring" for "silver ring", but not for "ring box". */
const byLastWords: Shortens = (short, long) => long.slice(-short.length).join() === short.join();

/** The names of one kind in a story. Each keeps the spelling that it first had. */
export class Names {
  readonly #known = new Map<string, { name: string; words: string[] }>();

  constructor(readonly shortens: Shortens = () => false) {}

  /** From the least to the most recently mentioned. */
  get all(): string[] {
    return [...this.#known.values()].map(({ name }) => name);
  }

  /** A story's later mentions get shorter, never longer: "spare key" after "key" is another key. */
  mention(name: string): string {
    const known = this.#match(name, (words) => this.shortens(wordsOf(name), words)) ?? name;
    this.#known.delete(plain(known));
    this.#known.set(plain(known), { name: known, words: wordsOf(known) });
    return known;
  }

  /** The known name that a question means, if just one fits. */
  find(name: string): string | undefined {
    const given = wordsOf(name);
    return this.#match(name, (words) => this.shortens(given, words) || this.shortens(words, given));
  }

  #match(name: string, fits: (words: readonly string[]) => boolean): string | undefined {
    const same = this.#known.get(plain(name));
    const [first, second] = same ? [same] : [...this.#known.values()].filter(({ words }) => fits(words));
    return second ? undefined : first?.name;
  }
}

/** Gives each person, fact and room of a story one name, however the model spells it. */
export class Cast {
  readonly people = new Names(byAnyWords);
  readonly facts = new Names(byLastWords);
  readonly rooms = new Names();

  named(note: Note): Note {
    const all = (people: readonly string[]) => people.map((person) => this.people.mention(person));
    const people = all(note.people);
    if (note.verb === "tells") {
      const hearers = note.hearers === "all" ? note.hearers : all(note.hearers);
      return { ...note, people, hearers, fact: this.facts.mention(note.fact) };
    }
    if ("value" in note) return { ...note, people, fact: this.facts.mention(note.fact) };
    if ("fact" in note) return { ...note, people, fact: note.fact && this.facts.find(note.fact) };
    if (note.verb === "enters" && note.room) return { ...note, people, room: this.rooms.mention(note.room) };
    return { ...note, people };
  }
}
