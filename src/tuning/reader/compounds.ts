// Very short stories with two events to a sentence. Without them, the reader stops at a sentence's first clause.
import { pick, type Random, shuffled } from "../../base/random.js";
import type { Line } from "../../methods/ledger/steps.js";
import { HOLDERS, ROOMS, THINGS } from "./errands.js";
import { list, TRAINING } from "./wording.js";

// `a|b` is a word in the present and in the past. P acts, Q is the other, T is the thing, H its holder and R a room.
const PUTS =
  "puts|put T in H, puts|put T in H, places|placed T in H, hides|hid T in H, leaves|left T in H, drops|dropped T into H, " +
  "stores|stored T in H, sticks|stuck T in H, packs|packed T into H";
const MOVES =
  "moves|moved T to H, moves|moved T to H, puts|put T in H, takes|took T and hides|hid it in H, " +
  "transfers|transferred T to H, gets|got T out and slips|slipped it into H";
const GOES =
  "leaves|left, leaves|left, leaves|left, leaves|left the room, goes|went out, goes|went away, walks|walked off, " +
  "exits|exited, goes|went for a walk, runs|ran off, heads|headed to work, goes|went outside, departs|departed, " +
  "drives|drove to town, wanders|wandered off, goes|went to sleep, hurries|hurried home, leaves|left for the day";
const STAYS =
  "leaves|left it there, sits|sat down, waits|waited, shuts|shut the lid, starts|started to read, stays|stayed, " +
  "laughs|laughed, goes|went on talking";
const COMES = "comes|came in, enters|entered, arrives|arrived, walks|walked in, turns|turned up";
const RETURNS = "returns|returned, comes|came back, gets|got back";
const AND = [" and ", " and ", " and ", ", then ", " and then ", ", and "];
const SPIED = [
  ", unaware that Q is|was watching through the window",
  ", but Q secretly sees|saw this",
  " while Q spies|spied from the doorway",
  ", with no idea that Q can|could see everything in a mirror",
];

export function compoundOf(random: Random): Line[] {
  const one = (options: string) => pick(list(options), random);
  const and = () => pick(AND, random);
  const [first = "", second = ""] = shuffled(TRAINING.names, random);
  const [before = "", after = ""] = shuffled(HOLDERS, random);
  const [thing, room, tense] = [pick(THINGS, random), pick(ROOMS, random), pick(["$1", "$1", "$2"], random)];

  function line([sentence, reading]: string[], P: string, Q: string, H: string, named: string): Line {
    const filled = (text = "", slots: Record<string, string>) =>
      text.replace(/\b[PQTHR]\b/g, (slot) => slots[slot] ?? slot);
    const said = filled(sentence, { P, Q, T: named, H: `the ${H}`, R: `the ${room}` });
    return {
      sentence: `${said.replace(/(\w+)\|(\w+)/g, tense)}.`,
      reading: filled(reading, { P, Q, T: thing, H, R: room }),
    };
  }

  const putsAndGoes = [`P ${one(PUTS)}${and()}${one(GOES)}`, "P: T = H; P leaves"];
  const openings = [
    ...[putsAndGoes, putsAndGoes, putsAndGoes, putsAndGoes],
    [`P ${one(PUTS)}${and()}${one(STAYS)}`, "P: T = H"],
    [`P enters|entered R, ${one(PUTS)} and ${one(GOES)}`, "P enters R; P: T = H; P leaves"],
  ];
  const opening = pick(openings, random);
  const changes = [
    [`P ${one(MOVES)}`, "P: T = H"],
    [`P ${one(MOVES)}${and()}${one(STAYS)}`, "P: T = H"],
    [`P ${one(MOVES)}${and()}${one(GOES)}`, "P: T = H; P leaves"],
    [`P ${one(COMES)}${and()}${one(MOVES)}`, "P enters; P: T = H"],
    [`P ${one(MOVES)}${pick(SPIED, random)}`, "P: T = H; Q spies T"],
    [`P ${one(MOVES)}${and()}tells|told Q`, "P: T = H; P tells Q: T = H"],
  ];
  const returns = opening[1]?.endsWith("leaves") && random() < 0.3 ? [[`P ${one(RETURNS)}`, "P enters"]] : [];
  return [
    line(opening, first, second, before, `${one("the, the, their")} ${thing}`),
    line(pick(changes, random), second, first, after, pick(["it", `the ${thing}`], random)),
    ...returns.map((parts) => line(parts, first, second, after, thing)),
  ];
}
