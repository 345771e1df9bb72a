import { pick, type Random } from "../../base/random.js";

const NAMES = (
  "Adaeze Anselm Bao Beatriz Caspian Dagny Darius Eleni Emeka Farid Freya Gideon Halima Hiro Ines Isidor Jamal " +
  "Jorun Kavya Kofi Leif Lucia Maren Mateo Nadia Nikhil Odile Omar Petra Quentin Rasheed Rosalind Sanjay Signe " +
  "Tomas Thandi Ulla Viktor Wanjiru Xavier Yuki Yusuf Zofia Zubin"
).split(" ");

export interface Setting {
  room: string;
  things: string[];
  containers: string[];
  surfaces: string[];
}

export const setting = (room: string, things: string, containers: string, surfaces: string): Setting => ({
  room,
  things: things.split(", "),
  containers: containers.split(", "),
  surfaces: surfaces.split(", "),
});

const SETTINGS = [
  setting("boathouse", "compass, whistle, logbook", "locker, trunk, tackle box, barrel", "bench, ledge, stool, table"),
  setting(
    "bakery",
    "recipe card, timer, rolling pin",
    "flour bin, bread box, jar, sack",
    "counter, rack, tray, trolley",
  ),
  setting("library", "stamp, magnifier, old map", "cabinet, satchel, carton, safe", "lectern, desk, windowsill, cart"),
  setting(
    "workshop",
    "chisel, tape measure, spare key",
    "toolbox, tin, chest, bin",
    "lathe, workbench, ladder, pallet",
  ),
  setting("greenhouse", "trowel, seed packet, twine", "urn, hamper, tub, canister", "shelf, barrow, crate, step"),
  setting("dressing room", "wig, script, brooch", "hatbox, wardrobe, pouch, case", "sofa, piano, chair, dresser"),
  setting("laboratory", "sample, stopwatch, notebook", "freezer, safe, cooler, locker", "scale, stand, cart, bench"),
  setting("clubhouse", "medal, scorecard, stopwatch", "kit bag, cupboard, backpack, tin", "bar, mantel, bench, mat"),
];

/** A fact, and how to speak of it. */
export interface Topic {
  kind: string;
  fact: string;
  values: readonly string[];
  /** Whoever comes in can see its value. */
  inView: boolean;
  /** Ways to say that somebody gives it its first value, and a later one. */
  sets(value: string): string[];
  changes(value: string): string[];
  states(value: string): string;
  /** `thinks` is such as "does Ana think Ben thinks". */
  askBelief(thinks: string): string;
  askNow: string;
  askFirst: string;
}

const whereIs = (thing: string) => ({
  fact: `place of the ${thing}`,
  askBelief: (thinks: string) => `Where ${thinks} the ${thing} is?`,
  askNow: `Where is the ${thing} at the end?`,
  askFirst: `Where was the ${thing} put first?`,
});

function hiddenPlace({ things, containers }: Setting, random: Random): Topic {
  const thing = pick(things, random);
  return {
    ...whereIs(thing),
    kind: "place",
    values: containers,
    inView: false,
    sets: (place) => [`shut the ${thing} in the ${place}`, `put the ${thing} in the ${place} and closed it`],
    changes: (place) => [
      `moved the ${thing} into the ${place} and closed it`,
      `took the ${thing} out and shut it in the ${place}`,
      `shut the ${thing} away in the ${place} instead`,
    ],
    states: (place) => `the ${thing} was in the ${place}`,
  };
}

function openPlace({ things, surfaces }: Setting, random: Random): Topic {
  const thing = pick(things, random);
  return {
    ...whereIs(thing),
    kind: "place",
    values: surfaces,
    inView: true,
    sets: (place) => [
      `laid the ${thing} on the ${place}, in plain view`,
      `set the ${thing} out in the open, on the ${place}`,
    ],
    changes: (place) => [
      `moved the ${thing} onto the ${place}, in plain view`,
      `left the ${thing} in the open on the ${place} instead`,
    ],
    states: (place) => `the ${thing} was on the ${place}`,
  };
}

function contents(_: Setting, random: Random): Topic {
  const vessel = pick(["steel flask", "clay jug", "tin kettle"], random);
  return {
    kind: "contents",
    fact: `contents of the ${vessel}`,
    values: ["cider", "broth", "cocoa", "lemonade", "milk", "tea"],
    inView: false,
    sets: (drink) => [`filled the ${vessel} with ${drink} and closed it`, `sealed some ${drink} in the ${vessel}`],
    changes: (drink) => [
      `emptied the ${vessel} and sealed ${drink} in it`,
      `swapped what was in the ${vessel} for ${drink} and closed it`,
    ],
    states: (drink) => `the ${vessel} held ${drink}`,
    askBelief: (thinks) => `What ${thinks} is in the ${vessel}?`,
    askNow: `What is in the ${vessel} at the end?`,
    askFirst: `What was in the ${vessel} first?`,
  };
}

function date(_: Setting, random: Random): Topic {
  const occasion = pick(["picnic", "inspection", "rehearsal", "auction"], random);
  return {
    kind: "date",
    fact: `day of the ${occasion}`,
    values: ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"],
    inView: true,
    sets: (day) => [`fixed the ${occasion} for ${day} and chalked that on the wall, in plain view`],
    changes: (day) => [
      `moved the ${occasion} to ${day} and changed the wall to say so`,
      `chalked up ${day} as the new day of the ${occasion}`,
    ],
    states: (day) => `the ${occasion} would be on ${day}`,
    askBelief: (thinks) => `On which day ${thinks} the ${occasion} is?`,
    askNow: `On which day is the ${occasion} in the end?`,
    askFirst: `For which day was the ${occasion} fixed first?`,
  };
}

function colour(_: Setting, random: Random): Topic {
  const lamp = pick(["signal lamp", "ceiling light", "beacon"], random);
  return {
    kind: "colour",
    fact: `colour of the ${lamp}`,
    values: ["amber", "blue", "green", "red", "violet"],
    inView: true,
    sets: (shade) => [`set the ${lamp} to ${shade}, which lit up the whole room`],
    changes: (shade) => [`switched the ${lamp} to ${shade}`, `turned the ${lamp} ${shade}`],
    states: (shade) => `the ${lamp} was ${shade}`,
    askBelief: (thinks) => `What colour ${thinks} the ${lamp} is?`,
    askNow: `What colour is the ${lamp} at the end?`,
    askFirst: `What colour was the ${lamp} set to first?`,
  };
}

const TOPICS = [hiddenPlace, hiddenPlace, openPlace, contents, date, colour];

const LIST = new Intl.ListFormat("en-GB");

export const listed = (people: readonly string[]): string => LIST.format(people);

const PHRASES = {
  enter: (people: readonly string[], room: string) =>
    ["came into", "walked into", "arrived in", "gathered in"].map((verb) => `${listed(people)} ${verb} the ${room}`),
  comeBack: (person: string, room: string) => [
    `${person} came back into the ${room}`,
    `${person} returned to the ${room}`,
  ],
  exit: (people: readonly string[], room: string) =>
    ["left", "went out of", "stepped out of", "walked out of"].map((verb) => `${listed(people)} ${verb} the ${room}`),
  hidden: (person: string) => [
    `, while ${person} secretly watched through a window`,
    `, and ${person}, unnoticed by anyone, saw this through the keyhole`,
  ],
  assumed: (person: string) => [
    `, which ${person} missed while daydreaming, though everyone thought that ${person} had seen it`,
    `, but ${person}, who seemed to everyone to be watching, noticed nothing`,
  ],
  tell: (speaker: string, hearer: string, statement: string) => [
    `${speaker} told ${hearer} in private that ${statement}`,
    `${speaker} took ${hearer} aside and said that ${statement}`,
    `${speaker} whispered to ${hearer} alone that ${statement}`,
  ],
  trust: (hearer: string) => [`, and ${hearer} believed it`, `, which ${hearer} took to be true`],
  distrust: (hearer: string) => [
    `, and ${hearer} nodded but did not believe it`,
    `, which ${hearer} only pretended to believe`,
  ],
  aside: (person: string) => [
    `${person} had always been afraid of geese`,
    `${person} grew up near a harbour`,
    `${person} was learning to play the cello`,
    `${person} could not stand liquorice`,
    "It had been raining since dawn",
    "A church bell rang in the distance",
  ],
};

/** All the words that stories are written in. */
export interface Wording {
  names: readonly string[];
  settings: readonly Setting[];
  topics: readonly ((setting: Setting, random: Random) => Topic)[];
  phrases: typeof PHRASES;
}

/** That of `stories`. The reader is tuned on another. */
export const TESTING: Wording = { names: NAMES, settings: SETTINGS, topics: TOPICS, phrases: PHRASES };

export const RULES = {
  seeing:
    "People see what is done in a room while they are in it, and see who else does. Whoever comes in sees what is in plain view, but not inside closed things. People keep a belief until they see or learn otherwise, and expect the same of others. Whoever misses an event never supposes that someone else saw it, even on learning of it later.",
  talk: "A speaker may lie, and always expects to be believed. A hearer who believes a speaker also takes the speaker to believe it.",
};
