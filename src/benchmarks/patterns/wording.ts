// The fixed wording of ToMi and Hi-ToM. Text in any other wording is not read at all.
import type { Query } from "../../beliefs/engine.js";

export type Clause = { sentence: number } & (
  | { verb: "enters" | "exits" | "stays"; people: string[]; room: string }
  | { verb: "lies"; thing: string; place: string }
  | { verb: "moves"; actor: string; thing: string; place: string }
  | { verb: "tells"; speaker: string; hearer?: string; thing: string; place: string }
);

const PERSON = String.raw`(?!(?:The|He|She|It|They|We|You|Every\w+|Some\w+|Nobody)\b)\p{Lu}[\p{L}\p{N}_'’-]+`;
const PEOPLE = `${PERSON}(?:(?:, and|,| and) ${PERSON})*`;
// Some copies have spaces for underscores. Any other second word, such as "secretly", may change the meaning.
const FIRST_WORDS = "red|green|blue|treasure|sweet|back|front|dining|living|master|waiting|TV";
const NOUN = String.raw`(?:(?:${FIRST_WORDS}) ){0,2}[\p{L}\p{N}_-]+`;
// Where a full stop is left out, the next clause starts with a capital or its line's number.
const END = String.raw`(?:\s*\.|(?=\s+[\p{Lu}\d])|\s*$)\s*`;

// What Hi-ToM's own file has beside the story.
const ASIDE = String.raw`Read the following story and answer the multiple-choice question|Please provide answer without explanations|\*{3}`;
const ASIDES = new RegExp(String.raw`(?:${ASIDE})\.?`, "g");

export const withoutAsides = (story: string): string => story.replace(ASIDES, "");

const clause = (wording: string) => new RegExp(`(?:\\d+[.):]?\\s+)?(?:${wording})${END}`, "uy");

type Unnumbered<T> = T extends Clause ? Omit<T, "sentence"> : never;

const peopleIn = (list = ""): string[] => list.split(/, and |, | and /);

const FORMS: readonly [RegExp, (parts: string[]) => Unnumbered<Clause> | undefined][] = [
  [
    clause(`(${PEOPLE}) (?:entered|is in|are in) the (${NOUN})`),
    ([people, room = ""]) => ({ verb: "enters", people: peopleIn(people), room }),
  ],
  [
    clause(`(${PEOPLE}) exited the (${NOUN})`),
    ([people, room = ""]) => ({ verb: "exits", people: peopleIn(people), room }),
  ],
  [clause(`The (${NOUN}) (?:is|are) in the (${NOUN})`), ([thing = "", place = ""]) => ({ verb: "lies", thing, place })],
  [
    clause(`(${PERSON}) moved the (${NOUN}) to the (${NOUN})`),
    ([actor = "", thing = "", place = ""]) => ({ verb: "moves", actor, thing, place }),
  ],
  [
    clause(`(${PERSON}) made no movements and stayed in the (${NOUN}) for \\d+ minutes?`),
    ([people, room = ""]) => ({ verb: "stays", people: peopleIn(people), room }),
  ],
  [
    clause(
      `(${PERSON}) (?:publicly claimed|privately told (${PERSON})) that (?:the )?(${NOUN}) (?:is|are) in the (${NOUN})(?: now)?`,
    ),
    ([speaker = "", hearer, thing = "", place = ""]) => ({ verb: "tells", speaker, hearer, thing, place }),
  ],
  [clause(`${PERSON} (?:(?:likes|loves|dislikes|hates) the|saw an?|lost h(?:is|er)) ${NOUN}`), () => undefined],
  [clause(String.raw`${ASIDE}|\d+(?=\.?$)`), () => undefined],
];

function formAt(text: string, at: number) {
  for (const [pattern, make] of FORMS) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) return { end: pattern.lastIndex, said: make(match.slice(1)) };
  }
  return undefined;
}

/** What the sentences say, or undefined if any part of one is in another wording. */
export function clausesOf(sentences: readonly string[]): Clause[] | undefined {
  const clauses: Clause[] = [];
  for (const [index, sentence] of sentences.entries()) {
    const text = sentence.replace(/\s+/g, " ").trim();
    for (let at = 0; at < text.length; ) {
      const form = formAt(text, at);
      if (!form) return undefined;
      if (form.said) clauses.push({ ...form.said, sentence: index + 1 });
      at = form.end;
    }
  }
  return clauses;
}

const question = (wording: string) => new RegExp(`^Where (?:${wording}) ?\\??$`, "u");

const THINKERS = `${PERSON} (?:really )?think(?: that)?(?: ${PERSON} thinks(?: that)?)*`;
const QUESTIONS = [
  question(`(?:is|are) the (?<fact>${NOUN})(?: really)?`),
  question(`(?:was|were) the (?<fact>${NOUN}) (?<beginning>at the beginning)`),
  question(`will (?<chain>${PERSON}) look for the (?<fact>${NOUN})`),
  question(`does (?<chain>${THINKERS} ${PERSON}) (?:searches|will look) for the (?<fact>${NOUN})`),
  question(`does (?<chain>${THINKERS}) the (?<fact>${NOUN}) (?:is|are)`),
];

export function queryOf(text: string): Query | undefined {
  const asked = text.replace(/\s+/g, " ").trim();
  const { fact, chain, beginning } = QUESTIONS.map((form) => form.exec(asked)?.groups).find(Boolean) ?? {};
  if (fact === undefined) return undefined;
  const holder = chain?.split(" ").filter((word) => /^\p{Lu}/u.test(word)) ?? [];
  return { holder, fact, ...(beginning && { time: "beginning" as const }) };
}
