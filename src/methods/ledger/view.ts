import { distinct, groupBy } from "../../base/lists.js";
import { mentions, plain } from "../../base/text.js";
import type { Update } from "../../beliefs/engine.js";
import type { Book } from "./book.js";
import type { Question } from "./notation.js";

/** What a chain has of a story. With the rest in the last call, reality would leak back in. */
export interface View {
  sentences: string[];
  /** Such as "ring = drawer, then vase". */
  beliefs: string[];
}

/** Past this many sentences, a question on a fact's value gets only those that give it one. */
const SHORT_VIEW = 8;
const LONGEST_VIEW = 200;
const MOST_FACTS = 4;

/** The numbers of the sentences whose content reached the chain. */
function reached(sentences: readonly string[], book: Book, updates: readonly Update[], holder: string[]): number[] {
  const got = (update: Update) => update.reaches(holder);
  const told = new Set(book.events.flatMap((event) => ("fact" in event ? `${event.sentence} ${event.fact}` : [])));
  // An arrival's sightings are not what its sentence tells.
  const bySentence = groupBy(
    updates.filter(({ sentence, fact }) => told.has(`${sentence} ${fact}`)),
    ({ sentence }) => sentence,
  );
  const learned = new Map(updates.filter(got).map(({ fact, value, sentence }) => [`${fact}=${value}`, sentence]));
  const isKnown = (number: number) =>
    (bySentence.get(number) ?? []).every(({ fact, value }) => (learned.get(`${fact}=${value}`) ?? 0) >= number);
  const moves = groupBy(
    book.events.flatMap((event) => ("people" in event ? event : [])),
    ({ sentence }) => sentence,
  );
  const missed = updates.filter(({ fact, value }) => !learned.has(`${fact}=${value}`));
  const name = `${plain(holder.at(-1) ?? "")} `;
  const isAboutHolder = (text: string) =>
    text.split(",", 2).some((clause) => plain(clause).startsWith(name)) &&
    !missed.some(({ value }) => mentions(text, value));

  const away = new Set<string>();
  let following = true;
  return sentences.flatMap((text, index) => {
    const number = index + 1;
    const spokenOf = book.speaksOf.get(number) ?? [];
    const wasThere = away.size === 0;
    for (const { kind, people } of moves.get(number) ?? []) {
      for (const person of people.filter((one) => holder.includes(one))) {
        if (kind === "exit" && !book.hiders.has(person)) away.add(person);
        else away.delete(person);
      }
    }
    if (bySentence.has(number) || spokenOf.length > 0) {
      following = [number, ...spokenOf].every(isKnown);
      return following ? number : [];
    }
    if (book.blanks.some(({ person, from, to }) => holder.includes(person) && from <= number && number <= to))
      return [];
    // Background that comes after a missed event may describe it.
    return (following && (wasThere || away.size === 0)) || isAboutHolder(text) ? number : [];
  });
}

function historyOf(fact: string, updates: readonly Update[]): string {
  const values = updates.flatMap((update) => (update.fact === fact ? update.value : []));
  const steps = values.filter((value, index) => plain(value) !== plain(values[index - 1] ?? ""));
  if (steps.length < 2) return `${fact} = ${steps[0] ?? "unknown"}`;
  return `${fact} = ${steps[0]}, then ${steps.at(-1)}`;
}

export function viewOf(
  sentences: readonly string[],
  book: Book,
  updates: readonly Update[],
  { holder, fact, asks }: Question,
): View {
  const all = holder.length > 0 ? reached(sentences, book, updates, holder) : sentences.map((_, index) => index + 1);
  const held = updates.filter((update) => update.reaches(holder));
  const onFact = new Set(held.flatMap((update) => (update.fact === fact ? update.sentence : [])));
  const narrow = asks !== "acts" && onFact.size > 0 && all.length > SHORT_VIEW;
  const shown = narrow ? all.filter((number) => onFact.has(number)).slice(-SHORT_VIEW) : all.slice(-LONGEST_VIEW);
  const others = narrow ? [] : held.map((update) => update.fact);
  // Where no reading changed the fact, its change was most likely not read, and a stale value would mislead.
  const values = distinct(updates.flatMap((update) => (update.fact === fact ? plain(update.value) : [])));
  const facts = fact === undefined || values.length < 2 ? [] : distinct([fact, ...others.toReversed()]);
  return {
    sentences: shown.map((number) => sentences[number - 1] ?? ""),
    beliefs: facts.slice(0, MOST_FACTS).map((name) => historyOf(name, held)),
  };
}
