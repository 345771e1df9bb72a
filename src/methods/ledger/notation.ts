// What a model writes of a sentence, a question and a world's rules. reader/README.md has the notation.

interface Statement {
  fact: string;
  value: string;
}

const MOVES = ["enters", "leaves", "hides"] as const;
const RULINGS = ["sees", "finds", "misses", "spies", "overlooks"] as const;
const STANCES = ["doubts", "trusts", "acts"] as const;
const ASKS = ["first", "same", "changed", "knows", "whether", "acts"] as const;

export type Ruling = (typeof RULINGS)[number];

/** One event as the model wrote it, before its witnesses are worked out. */
export type Note = { people: string[] } & (
  | { verb: (typeof MOVES)[number]; room?: string }
  | { verb: Ruling; fact?: string }
  | { verb: (typeof STANCES)[number] }
  | ({ verb: "sets"; open: boolean } & Statement)
  | ({ verb: "tells"; hearers: string[] | "all" } & Statement)
  | ({ verb: "believes" } & Statement)
);

export interface Question {
  holder: string[];
  /** Absent where no fact settles it. */
  fact?: string;
  asks: "now" | (typeof ASKS)[number];
}

/** The conventions that a story's rules may set. */
export interface World {
  /** Whoever comes into a room learns where all its things are. */
  seesInside: boolean;
  /** A hearer trusts just those who left later than they did. */
  trustsLater: boolean;
}

export const NOTHING = "-";
const REALITY = "real";
const CONVENTIONS = { seesInside: "sees inside", trustsLater: "trusts later" } as const;

const STATEMENT = /^(?:([^:=]+):)?([^:=]+)=([^=]+?)(\(open\))?$/;
const TELLS = /^(.+?) tells? (.+)$/;
const BELIEVES = /^(.+) believes?$/;
const DEED = new RegExp(`^(.+?) (${[...MOVES, ...RULINGS, ...STANCES].join("|")})(?: (.+))?$`);
const QUESTION = /^([^:]+):([^()]+?)(?:\(([^()]*)\))?$/;
/** Longer text is no event, and is not worth matching. */
const LONGEST_NOTE = 300;

const peopleIn = (list = ""): string[] => list.split(/,| and /).flatMap((name) => name.trim() || []);

const isOneOf = <T extends string>(verbs: readonly T[], verb: string): verb is T => verbs.includes(verb as T);

function statementIn(text: string): Note | undefined {
  const [, head = "", fact = "", value = "", open] = STATEMENT.exec(text)?.map((part) => part?.trim()) ?? [];
  if (!fact || !value) return undefined;
  const [, speakers, hearers] = TELLS.exec(head) ?? [];
  if (hearers) {
    const everyone = /^(all|everyone|everybody)$/i.test(hearers);
    return { verb: "tells", people: peopleIn(speakers), hearers: everyone ? "all" : peopleIn(hearers), fact, value };
  }
  const [, believers] = BELIEVES.exec(head) ?? [];
  if (believers) return { verb: "believes", people: peopleIn(believers), fact, value };
  return { verb: "sets", people: peopleIn(head), fact, value, open: open !== undefined };
}

function noteIn(text: string): Note | undefined {
  if (text.length > LONGEST_NOTE) return undefined;
  if (text.includes("=")) return statementIn(text);
  const [, list, verb = "", object] = DEED.exec(text) ?? [];
  const people = peopleIn(list);
  if (isOneOf(MOVES, verb)) return { verb, people, room: object };
  if (isOneOf(RULINGS, verb)) return { verb, people, fact: object };
  return isOneOf(STANCES, verb) ? { verb, people } : undefined;
}

const undressed = (reading: string): string => reading.replace(/```\w*|[`*]/g, "").trim();

const partsOf = (reading: string): string[] =>
  undressed(reading)
    .split(/[;\n]/)
    .map((part) => part.trim().replace(/\.$/, ""))
    .filter((part) => part && part !== NOTHING);

/** A sentence's events. A part that is not in the notation says nothing. */
export const notesIn = (reading: string): Note[] => partsOf(reading).flatMap((part) => noteIn(part) ?? []);

export const isWellFormed = (reading: string): boolean =>
  reading.trim() !== "" && partsOf(reading).every((part) => noteIn(part));

export function questionIn(reading: string): Question | undefined {
  const [line = ""] = undressed(reading).split("\n");
  if (line.trim() === NOTHING) return { holder: [], asks: "now" };
  const [, chain, fact, mark = ""] =
    QUESTION.exec(line.slice(0, LONGEST_NOTE).replace(/\.?\s*$/, ""))?.map((part) => part?.trim()) ?? [];
  if (!chain || !fact) return undefined;
  return {
    holder: peopleIn(chain).filter((name) => !/^real(ity)?$/i.test(name)),
    fact: fact === NOTHING ? undefined : fact,
    // A made-up mark still leaves the chain and the fact, and the last call can choose from those.
    asks: ASKS.find((asks) => asks === mark.toLowerCase()) ?? "now",
  };
}

export const questionText = ({ holder, fact = NOTHING, asks }: Question): string =>
  `${holder.join(", ") || REALITY}: ${fact}${asks === "now" ? "" : ` (${asks})`}`;

export const worldIn = (reading: string): World => ({
  seesInside: reading.includes(CONVENTIONS.seesInside),
  trustsLater: reading.includes(CONVENTIONS.trustsLater),
});

export const worldText = (world: World): string =>
  (["seesInside", "trustsLater"] as const).flatMap((name) => (world[name] ? CONVENTIONS[name] : [])).join("; ") ||
  NOTHING;

/** Every reading that rules can have. */
export const WORLDS = [false, true].flatMap((seesInside) =>
  [false, true].map((trustsLater) => worldText({ seesInside, trustsLater })),
);
