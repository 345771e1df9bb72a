// A story's changes, and which of them a later remark on a witness is about.
import type { Change } from "../../beliefs/events.js";
import type { Note, Ruling } from "./notation.js";

/** A change whose witnesses a later sentence may still settle. */
export interface OpenChange extends Change {
  witnesses: string[];
  hidden: string[];
  assumed: string[];
}

export const without = (people: readonly string[], person: string): string[] =>
  people.filter((other) => other !== person);

export const saw = ({ actor, witnesses, hidden }: OpenChange, person: string): boolean =>
  actor === person || witnesses.includes(person) || hidden.includes(person);

export function settle(change: OpenChange, person: string, ruling: Exclude<Ruling, "finds">): void {
  for (const list of ["witnesses", "hidden", "assumed"] as const) change[list] = without(change[list], person);
  if (ruling === "sees") change.witnesses.push(person);
  else if (ruling === "spies") change.hidden.push(person);
  else if (ruling === "overlooks") change.assumed.push(person);
}

export class Changes {
  readonly all: OpenChange[] = [];
  readonly #settled = new Map<OpenChange, string[]>();
  /** Each person and fact that a note anywhere rules on. */
  readonly #ruledOn: Set<string>;

  constructor(notes: readonly Note[]) {
    const rulings = notes.flatMap((note) => ("fact" in note && !("value" in note) ? note : []));
    this.#ruledOn = new Set(rulings.flatMap(({ people, fact }) => people.map((person) => `${person}\n${fact}`)));
  }

  lastOf(fact: string | undefined): OpenChange | undefined {
    return this.all.findLast((change) => change.fact === fact);
  }

  isSettled(change: OpenChange, person: string): boolean {
    return this.#settled.get(change)?.includes(person) ?? false;
  }

  markSettled(changes: readonly OpenChange[], people: readonly string[]): void {
    for (const change of changes) this.#settled.set(change, [...(this.#settled.get(change) ?? []), ...people]);
  }

  /**
   * The named fact's last change, with its effects: what is told in the same sentence, or follows by nobody's hand. A
   * fact that has never moved is not what somebody saw or missed, if something has happened since: the model gave one
   * thing two names.
   */
  meantBy(person: string, fact: string | undefined): OpenChange[] {
    const byOthers = this.all.filter(({ actor }) => actor !== person);
    const named = this.all.filter((change) => change.fact === fact);
    const last = named.at(-1);
    const hasMoved = named.length > 1 || (last?.actor !== undefined && last.actor !== person);
    const from = (hasMoved ? last : byOthers.at(-1))?.sentence ?? Infinity;
    return byOthers.filter(
      (change) =>
        (change.sentence === from || (change.sentence > from && change.actor === undefined)) &&
        (change.fact === fact || !this.#ruledOn.has(`${person}\n${change.fact}`)),
    );
  }

  /** The steps of one move that is told over several sentences, before its last. A fact's first value is none. */
  stepsBefore(last: OpenChange, person: string): OpenChange[] {
    const earlier = this.all.slice(0, this.all.indexOf(last)).filter(({ fact }) => fact === last.fact);
    const other = earlier.findLastIndex((change) => change.actor !== last.actor || this.isSettled(change, person));
    return earlier.slice(Math.max(1, other + 1));
  }
}
