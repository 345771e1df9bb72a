import { type Thought, thinkAndAnswer, thoughtIn } from "../../methods/r-char.js";
import type { Prompt } from "../../models/ask.js";
import { Unparsed } from "../../models/faults.js";
import type { Model } from "../../models/model.js";

export interface Speaking {
  speaker: string;
  /** Everybody in the scene. */
  people: readonly string[];
  thinkingTokens?: number;
  onText?(text: string): void;
}

const BROKEN_TAG = /<\/?[a-z]{0,6}$/i;
const LABEL = /^(.{1,200}?)(?: \([^()]{1,220}\))?:\s*/;

/** The speaker's own words. Models copy the transcript's labels, and go on to speak for others. */
function ownWords(answer: string, { speaker, people }: Speaking): string {
  const lines: string[] = [];
  for (const line of answer.split("\n")) {
    const [label = "", name = ""] = LABEL.exec(line) ?? [];
    if (name !== speaker && people.includes(name) && lines.length > 0) break;
    lines.push(name === speaker ? line.slice(label.length) : line);
  }
  return lines.join("\n").trim();
}

/** Text before the answer's tag may yet turn out to be thinking, whose opening tag some templates swallow. */
const SURE_ANSWER = /(?:^|<\/think>.*?)\s*(<answer>.*)/is;

/** As much of an unfinished reply as is certain to be spoken. */
function wordsSoFar(written: string, speaking: Speaking): string {
  const tagged = (SURE_ANSWER.exec(written)?.[1] ?? "").replace(BROKEN_TAG, "");
  const { answer } = thoughtIn({ text: tagged, stop: "end", tokens: { input: 0, output: 0 } });
  const lastLine = answer.slice(answer.lastIndexOf("\n") + 1);
  const mayBeLabel = (name: string) =>
    `${name} (`.startsWith(lastLine) || (lastLine.startsWith(`${name} (`) && !/\)./.test(lastLine));
  return ownWords(
    speaking.people.some(mayBeLabel) ? answer.slice(0, answer.length - lastLine.length) : answer,
    speaking,
  );
}

/**
 * Ends the thinking at a limit, and starts the answer with the speaker's name, which keeps a small model in its part.
 * An answer that the limit cut short is dropped, to be asked for whole.
 */
const guided = (model: Model, speaker: string, maxTokens: number): Model => ({
  id: model.id,
  async generate(request, live) {
    if (request.prefill?.endsWith("<answer>")) {
      return model.generate({ ...request, prefill: `${request.prefill}\n${speaker}:` }, live);
    }
    const reply = await model.generate({ ...request, maxTokens });
    const { thinking, answer, cutOff } = thoughtIn(reply, "");
    return answer && cutOff ? { ...reply, thinking: undefined, text: `<think>\n${thinking}\n</think>` } : reply;
  },
});

/** Has a character think and then speak. Only its words go to `onText`. */
export async function speak(model: Model, prompt: Prompt, speaking: Speaking): Promise<Thought & { cutOff: boolean }> {
  const { speaker, thinkingTokens, onText } = speaking;
  let shown = "";
  const show = (words: string) => {
    if (words.length <= shown.length || !words.startsWith(shown)) return;
    onText?.(words.slice(shown.length));
    shown = words;
  };
  const limited = thinkingTokens === undefined ? model : guided(model, speaker, thinkingTokens);
  const heard: Model = {
    id: model.id,
    generate(request) {
      let written = "";
      const listen = (piece: string) => {
        written += piece;
        show(wordsSoFar(written, speaking));
      };
      return limited.generate(request, onText && { onText: listen });
    },
  };
  const thought = await thinkAndAnswer(heard, prompt, thinkingTokens === undefined ? undefined : "");
  const answer = ownWords(thought.answer.replace(BROKEN_TAG, ""), speaking);
  if (!answer) throw new Unparsed(`${speaker} said nothing`, thought.answer);
  // A model may start its answer over, and the listener must end with the one that counts.
  if (answer.startsWith(shown)) show(answer);
  else onText?.(`\n${answer}`);
  return { ...thought, answer };
}
