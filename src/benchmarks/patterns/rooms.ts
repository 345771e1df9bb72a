import { Presence } from "../../beliefs/presence.js";
import type { Clause } from "./wording.js";

type Placing = Extract<Clause, { verb: "lies" | "moves" }>;

/** Someone who leaves a room, or stays in it, without having come in was there from the start. */
export function withOpeningEntries(clauses: readonly Clause[]): Clause[] {
  const met = new Set<string>();
  const entries = clauses.flatMap((clause): Clause[] => {
    if (!("people" in clause)) return [];
    const people = clause.people.filter((person) => !met.has(person));
    for (const person of people) met.add(person);
    return clause.verb === "enters" || people.length === 0
      ? []
      : [{ verb: "enters", sentence: 1, people, room: clause.room }];
  });
  return [...entries, ...clauses];
}

/** The room of each move's actor, where the story has put them in one. */
function moversRooms(clauses: readonly Clause[]): Map<Clause, string | undefined> {
  const presence = new Presence();
  const rooms = new Map<Clause, string | undefined>();
  for (const clause of clauses) {
    if (clause.verb === "enters") presence.enter(clause.people, clause.room);
    if (clause.verb === "exits") presence.exit(clause.people);
    if (clause.verb === "moves") rooms.set(clause, presence.roomOf(clause.actor));
  }
  return rooms;
}

const isEntry = ({ verb }: Clause): boolean => verb === "enters";

/** Works out in which room each thing is placed or moved. Most releases of ToMi never say. */
export class Rooms {
  readonly #movers: Map<Clause, string | undefined>;

  constructor(readonly clauses: readonly Clause[]) {
    this.#movers = moversRooms(clauses);
  }

  /** `isOccupied` tells a container from one of the same name in another chapter's room. */
  roomOf(placing: Placing, isOccupied: (room: string) => boolean): string | undefined {
    const at = this.clauses.indexOf(placing);
    const [before, after] = [this.clauses.slice(0, at), this.clauses.slice(at + 1)];
    const statesRoom = (clause: Clause): clause is Placing => clause.verb === "lies" && clause.thing === placing.place;
    const stated = (after.find(statesRoom) ?? before.findLast(statesRoom))?.place;
    if (stated !== undefined || placing.verb === "moves") return stated ?? this.#movers.get(placing);

    const next = after.find((clause) => clause.verb !== "tells" && "thing" in clause && clause.thing === placing.thing);
    const movesThere = this.clauses.filter((clause) => clause.verb === "moves" && clause.place === placing.place);
    const nearest = before.findLast(isEntry) ?? after.find(isEntry);
    return (
      (next && this.#movers.get(next)) ??
      movesThere.map((move) => this.#movers.get(move)).find((room) => room !== undefined && isOccupied(room)) ??
      (nearest && "room" in nearest ? nearest.room : undefined)
    );
  }
}
