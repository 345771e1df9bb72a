// Flat, listlike stories, in which several rooms are in use and things are simply said to be somewhere.
import { range } from "../../base/lists.js";
import { below, pick, type Random, shuffled } from "../../base/random.js";
import { type Question, questionText } from "../../methods/ledger/notation.js";
import type { Line } from "../../methods/ledger/steps.js";
import { list, TRAINING } from "./wording.js";

export const ROOMS = list(
  "foyer, scullery, barn, loft, gym, porch, study, den, yard, lobby, nursery, shed, canteen, corridor, terrace, annex, " +
    "cellar, landing, parlour, vault, dining_hall, guest_room, reading_room, back_office, boiler_room, front_lawn, " +
    "music room, sun lounge, stairwell, veranda, washroom, PC_room, closet, cloak_room, gallery, " +
    "greenhouse, balcony, mezzanine, passage, dormitory, laundry_room, crypt, courtyard, games_room, fire_escape, atrium",
);
export const THINGS = list(
  "ring, quince, mitten, radish, wallet, fig, yo-yo, apron, leek, comb, mango, poncho, kiwi, ticket, clogs, olives, " +
    "waistcoat, parsnip, rhubarb, cardigan, breeches, papaya, chard, bow_tie, sugar_beet, pine_nut, v-neck, coin, " +
    "doll, sandals, beret, artichoke, nectarine, lentils, overalls, tennis ball, stamp album, anorak, okra, damson, " +
    "kimono, galoshes, turban, plantain, celeriac, guava, leggings, fennel, cravat, mulberry, tank_top, swede, shawl",
);
export const HOLDERS = list(
  "vase, tin, crock, bag, trolley, cask, locker, trunk, tray, pot, purse, bin, chest, cabinet, fridge, sack, pail, " +
    "carton, box, drawer, closet, larder, tub, hamper, satchel, flask, tool_chest, sea_trunk, packet, basket, case, " +
    "washtub, jug, wardrobe, folder, kettle, barrel, coffer, cooler, holdall, flowerpot, sideboard, mail_bag, tureen",
);
const SHADES = list("black, white, pink, grey, brown, old, tall, oak, yellow, red, small, blue, green, purple, orange");
const ASIDES = list(
  "P loves the T, P detests the T, P is fond of the T, P does not like the T, P hates every T, P likes a good T, " +
    "P noticed a spider, P saw a rainbow, P saw an owl, P spotted a fox, P lost a button, P mislaid her pen, " +
    "P dropped his gloves, P stood still in the R for a while, P did nothing and remained in the R, " +
    "P stayed in the R for 5 minutes and touched nothing, P made no move, P waited in the R without stirring, P yawned, " +
    "P dislikes the T, P adores the T, P lost his umbrella, P saw a badger, P hummed a tune, P enjoys the T",
);
const ARRIVALS = "entered, entered, came into, walked into, went to, arrived in, stepped into";
const DEPARTURES = "exited, exited, left, went out of, walked out of, departed";
const MOVES = "moved _ to, moved _ to, put _ in, transferred _ to, shifted _ into, placed _ in";
const ALOUD =
  "announced, claimed aloud, said publicly, declared to everyone, publicly stated, openly claimed, told them all";
const ASIDE = "told _ privately, privately informed _, told _, whispered to _, quietly assured _, said in private to _";
const UNMOVED =
  "still in its first place, in its original spot, where it began, still in its starting position, where it initially was";
const MOVED = "somewhere new, no longer where it was, in a different place from before, gone from its first spot";
const THINKS = "thinks, thinks, thinks that, believes, believes that, supposes";

class Errand {
  readonly lines: Line[] = [];
  readonly people: string[];
  readonly things: string[];
  readonly #rooms: string[];
  readonly #holders: string[];
  readonly #where = new Map<string, string>();

  constructor(readonly random: Random) {
    const some = (names: readonly string[], least: number, more: number) =>
      shuffled(names, random).slice(0, least + below(more + 1, random));
    const joint = pick(["_", "_", " ", undefined, undefined], random);
    this.people = some(TRAINING.names, 2, 3);
    this.things = some(THINGS, 1, 1);
    this.#rooms = some(ROOMS, 2, 0);
    const holders = some(HOLDERS, 2, 1);
    this.#holders = joint ? range(4).map(() => this.#one(SHADES) + joint + this.#one(holders)) : holders;
  }

  #one(options: readonly string[] | string): string {
    return pick(typeof options === "string" ? list(options) : options, this.random);
  }

  #say(sentence: string, reading: string): void {
    this.lines.push({ sentence: `${sentence}.`, reading });
  }

  arrive(room = this.#one(this.#rooms), most = this.people.length): void {
    const coming = shuffled(this.people, this.random).slice(0, this.random() < 0.5 ? 1 : most);
    const names = [coming.slice(0, -1).join(", "), coming.at(-1)].filter(Boolean).join(" and ");
    const verb = coming.length === 1 && this.random() < 0.25 ? this.#one("is in, is in, was in") : this.#one(ARRIVALS);
    for (const person of coming) this.#where.set(person, room);
    this.#say(`${names} ${verb} the ${room}`, `${coming.join(", ")} enters ${room}`);
  }

  /** Says where a thing is and, sometimes, where that is in turn. */
  state(thing: string): void {
    const holder = this.#one(this.#holders);
    this.#say(
      `The ${thing} ${this.#one("is in, is in, lies in, is inside, was in")} the ${holder}`,
      `${thing} = ${holder}`,
    );
    if (this.random() < 0.4) this.#place(holder);
  }

  #place(holder: string): void {
    const room = this.#one(this.#rooms);
    this.#say(`The ${holder} ${this.#one("is in, is in, stands in")} the ${room}`, `${holder} = ${room}`);
  }

  #claim(speaker: string, thing: string): void {
    const holder = this.#one(this.#holders);
    const hearer = this.random() < 0.5 ? this.#one(this.people.filter((person) => person !== speaker)) : undefined;
    const how = hearer ? this.#one(ASIDE).replace("_", hearer) : this.#one(ALOUD);
    const what = `${this.#one(["the ", "the ", ""])}${thing} is in the ${holder}${this.#one(["", " now"])}`;
    this.#say(`${speaker} ${how} that ${what}`, `${speaker} tells ${hearer ?? "all"}: ${thing} = ${holder}`);
  }

  goOn(): void {
    const person = this.#one(this.people);
    const thing = this.#one(this.things);
    const room = this.#where.get(person);
    const roll = this.random();
    if (roll < 0.2) {
      const aside = this.#one(ASIDES).replace(/\b[PTR]\b/g, (slot) =>
        slot === "P" ? person : slot === "T" ? this.#one([thing, this.#one(THINGS)]) : (room ?? this.#one(this.#rooms)),
      );
      this.#say(aside, "-");
    } else if (roll < 0.36) this.#claim(person, thing);
    else if (roll < 0.44) this.state(thing);
    else if (room === undefined || roll < 0.5) this.arrive();
    else if (roll < 0.72) {
      this.#where.delete(person);
      this.#say(`${person} ${this.#one(DEPARTURES)} the ${room}`, `${person} leaves`);
    } else {
      const holder = this.#one(this.#holders);
      this.#say(
        `${person} ${this.#one(MOVES).replace("_", `the ${thing}`)} the ${holder}`,
        `${person}: ${thing} = ${holder}`,
      );
      if (this.random() < 0.3) this.#place(holder);
    }
  }

  /** A question and its reading. */
  ask(): Line {
    const fact = this.#one(this.things);
    const holder = shuffled(this.people, this.random).slice(0, pick([0, 0, 1, 1, 2, 2, 2, 3, 3, 4, 4], this.random));
    const [first, ...rest] = holder;
    const line = (sentence: string, asks: Question["asks"]) => ({
      sentence,
      reading: questionText({ holder, fact, asks }),
    });
    const start = this.#one(
      "at first, at the start, originally, in the beginning, initially, before anything happened",
    );
    const end = this.#one("now, really, in fact, at the end, after all this, actually");
    const frame =
      first === undefined ? this.#one(["", "", "As the narrator tells it, ", "From the author's standpoint, "]) : "";
    const where = frame ? `${frame}where` : "Where";
    if (first === undefined) {
      const early = this.random() < 0.5;
      const tense = this.#one(early ? "was, was, is" : "is");
      return line(`${where} ${tense} the ${fact} ${early ? start : end}?`, early ? "first" : "now");
    }
    const thinks = this.#one(THINKS);
    const nested = (people: string[]) => people.map((person) => `${person} ${thinks} `).join("");
    const outer = `${first} ${this.#one(["", "", "really ", "now "])}${thinks.replace(/s\b/, "")}`;
    const seeks = this.#one("look for, search for, hunt for");
    const view = this.#one([`In ${first}'s view`, `From ${first}'s standpoint`, `As ${first} sees it`]);
    const inner = rest.length > 0 ? `does ${rest[0]} think ${nested(rest.slice(1))}the ${fact} is` : `is the ${fact}`;
    const looking =
      rest.length > 0
        ? `Where does ${outer} ${nested(rest.slice(0, -1))}${rest.at(-1)} ${this.#one([seeks.replace(/(ch)? /, (_, ch) => (ch ? "ches " : "s ")), `will ${seeks}`])}`
        : `Where will ${first} ${seeks}`;
    const roll = this.random();
    if (roll < 0.45 || holder.length > 2) return line(`Where does ${outer} ${nested(rest)}the ${fact} is?`, "now");
    if (roll < 0.65) return line(`${looking} the ${fact}?`, "now");
    if (roll < 0.78) return line(`${view}, where ${inner} ${this.#one(["exactly ", ""])}${end}?`, "now");
    const asks = pick(["same", "same", "changed"] as const, this.random);
    const when = this.#one(["", " at the end", " by the close of the story"]);
    return line(`${view}, ${inner} ${this.#one(asks === "same" ? UNMOVED : MOVED)}${when}?`, asks);
  }
}

export function errandOf(random: Random): { lines: Line[]; questions: Line[] } {
  const errand = new Errand(random);
  for (const _ of range(1 + below(2, random))) errand.arrive();
  for (const thing of errand.things) errand.state(thing);
  for (const _ of range(random() < 0.15 ? 18 : 3 + below(8, random))) errand.goOn();
  return { lines: errand.lines, questions: range(3).map(() => errand.ask()) };
}
