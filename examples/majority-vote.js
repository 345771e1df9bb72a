// A method of your own: mentalize eval --method ./examples/majority-vote.js
import { askAnswer } from "mentalize";

const DRAWS = 5;

export default async function majorityVote({ story, rules = "", question, choices }, model) {
  const content = [rules, story, question, choices?.join("\n"), "Reply with the answer alone."]
    .filter(Boolean)
    .join("\n\n");
  const answers = [];
  for (let sample = 0; sample < DRAWS; sample++) {
    // Each sample number makes a call of its own.
    answers.push(await askAnswer(model, { messages: [{ role: "user", content }], temperature: 0.8, sample }, choices));
  }
  const votes = (answer) => answers.filter((other) => other === answer).length;
  return { answer: answers.toSorted((one, other) => votes(other) - votes(one))[0] };
}
