import fc from "fast-check";
import { expect, it } from "vitest";
import { InputError, Scene } from "../../src/index.js";
import { promptOf, scripted } from "../support/scripted.js";

const CAST = ["Ana", "Ben", "Cy"];
const TOPICS = ["fox", "owl", "elk"];
const MARK = /#[a-z]+\d*[A-Za-z]*#/g;

const person = fc.constantFrom(...CAST);
const some = fc.subarray(CAST);
const action = fc.record({
  kind: fc.constantFrom(..."say whisper aside narrate move sneak reply reply mutter reroll undo reload".split(" ")),
  who: person,
  other: person,
  group: some,
  topic: fc.constantFrom(...TOPICS),
});

const book = (owner) => ({
  scan_depth: 50,
  entries: TOPICS.map((topic) => ({ keys: [topic], content: `#lore${topic}${owner}#` })),
});

/** Who may know what, worked out the slow way, with no code of the product's. */
class Oracle {
  turns = [[]];

  constructor(
    readonly absent,
    readonly knowers,
  ) {}

  get present() {
    const moves = this.turns.flat().filter(({ moved }) => moved);
    const isHere = (name) =>
      (moves.filter(({ moved }) => moved === name).length % 2 === 0) !== this.absent.includes(name);
    return CAST.filter(isHere);
  }

  /** Whom a character takes to be here: those whom it found on arriving, and then what it saw of each. */
  company(name) {
    const events = this.turns.flat();
    const arrival = events.findLastIndex(({ moved }) => moved === name);
    const sees = ({ by, seenBy = by }) => seenBy.includes(name);
    return CAST.filter((other) => {
      let isHere = !this.absent.includes(other);
      let seemsHere = isHere;
      for (const [index, event] of events.entries()) {
        if (event.moved === other) isHere = !isHere;
        if (event.moved !== other && event.speaker !== other) continue;
        if (sees(event) || (index < arrival && (event.isOpen || !isHere))) seemsHere = isHere;
      }
      return other !== name && seemsHere;
    });
  }

  witnessed(name) {
    return this.turns.flat().filter(({ by }) => by?.includes(name));
  }

  allowed(name) {
    const isKnower = this.knowers.includes(name);
    const lore = this.witnessed(name).flatMap(({ topic }) =>
      topic ? [name, ...(isKnower ? ["World"] : [])].map((owner) => `#lore${topic}${owner}#`) : [],
    );
    return [`#card${name}#`, ...(isKnower ? ["#fact#"] : []), ...lore, ...this.witnessed(name).map(({ mark }) => mark)];
  }
}

it("lets no text reach a prompt of a character who did not witness it", async () => {
  const seen = { summaries: 0, lore: 0, withheld: 0, misled: 0 };
  const property = fc.asyncProperty(
    fc.array(action, { minLength: 10, maxLength: 60, size: "max" }),
    some,
    some,
    fc.constantFrom(480, 8192),
    async (actions, absent, knowers, context) => {
      let scene = new Scene({
        cast: CAST.map((name) => ({
          card: { name, description: `#card${name}#`, character_book: book(name) },
          present: !absent.includes(name),
        })),
        books: [{ book: book("World"), knownBy: knowers }],
        facts: [{ text: "#fact#", knownBy: knowers }],
      });
      const oracle = new Oracle(absent, knowers);

      async function hear(who, mark, speak) {
        // Its notes keep every mark, so that whatever got into a summary comes out again.
        const model = scripted((request) =>
          request.messages.length === 1
            ? (promptOf(request).match(MARK) ?? ["nothing"]).join("")
            : `<think>#thought#</think><answer>${mark}</answer>`,
        );
        await speak(model, { context, maxTokens: 20 });
        const marks = model.requests.flatMap((request) => promptOf(request).match(MARK) ?? []);
        const allowed = oracle.allowed(who);
        expect(marks.filter((found) => !allowed.includes(found))).toEqual([]);
        if (context > 480) expect(allowed.filter((wanted) => !marks.includes(wanted))).toEqual([]);
        const [, company] = /With you: (.*?)\./.exec(promptOf(model.requests.at(-1)));
        expect(company.split(", ").sort()).toEqual([...oracle.company(who), "User"]);
        seen.misled += Number(oracle.company(who).join() !== oracle.present.filter((name) => name !== who).join());
        seen.summaries += model.requests.length - 1;
        seen.lore += Number(marks.some((found) => found.startsWith("#lore")));
        seen.withheld += Number(oracle.turns.flat().some(({ by }) => by && !by.includes(who)));
      }

      for (const [index, { kind, who, other, group, topic }] of actions.entries()) {
        const mark = `#said${index}#`;
        const text = `${mark} The ${topic}, ${"and so on, ".repeat(15)}and so forth.`;
        const { present } = oracle;
        const needed = { whisper: [who], aside: [who, other], reply: [who], mutter: [who, other] }[kind] ?? [];
        const told = (by, speaker) => oracle.turns.push([{ mark, topic, by, speaker }]);
        const last = oracle.turns.at(-1).at(-1);
        if (!needed.every((name) => present.includes(name))) {
          expect(() => scene.post({ kind: "whisper", who, to: other, text })).toThrow(InputError);
        } else if (kind === "say") {
          scene.say(text);
          told(present);
        } else if (kind === "whisper") {
          scene.whisper(who, text);
          told([who]);
        } else if (kind === "aside") {
          scene.post({ kind: "whisper", who, to: other, text, overheardBy: group });
          told([who, other, ...group], who);
        } else if (kind === "narrate") {
          scene.narrate(text, { witnesses: group });
          told(group);
        } else if (kind === "move") {
          scene[present.includes(who) ? "leave" : "enter"](who);
          oracle.turns.push([{ moved: who, seenBy: present, isOpen: true }]);
        } else if (kind === "sneak") {
          scene.post({ kind: present.includes(who) ? "leave" : "enter", who, witnesses: group });
          oracle.turns.push([{ moved: who, seenBy: group }]);
        } else if (kind === "reply" || kind === "mutter") {
          const whisperTo = kind === "mutter" ? other : undefined;
          await hear(who, mark, (model, options) => scene.reply(who, model, { ...options, whisperTo }));
          if (oracle.turns.length === 1 || oracle.turns.at(-1).some(({ replier }) => replier === who))
            oracle.turns.push([]);
          oracle.turns
            .at(-1)
            .push({ mark, replier: who, speaker: who, isOpen: !whisperTo, by: whisperTo ? [who, other] : present });
        } else if (kind === "reroll" && last?.replier) {
          oracle.turns.at(-1).pop();
          await hear(last.replier, mark, (model, options) => scene.reroll(model, options));
          oracle.turns.at(-1).push({ ...last, mark });
        } else if (kind === "undo") {
          scene.undo();
          if (oracle.turns.length > 1) oracle.turns.pop();
        } else if (kind === "reload") {
          scene = Scene.fromJSON(JSON.parse(JSON.stringify(scene)));
        }
      }
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 300 });
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(100);
});
