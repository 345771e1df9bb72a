// The baseline: read the items, post each with `fetch`, 64 at a time, and count the right answers. It stores nothing.
import { readFileSync } from "node:fs";

const [file, url] = process.argv.slice(2);
const items = readFileSync(file, "utf8").split("\n").values();
let right = 0;

async function work() {
  for (const line of items) {
    const { story, question, choices, answer } = JSON.parse(line);
    const body = JSON.stringify({
      model: "mock",
      messages: [{ role: "user", content: [story, question, ...choices].join("\n") }],
    });
    const response = await fetch(`${url}/v1/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
    });
    right += JSON.parse((await response.json()).choices[0].message.content).answer === answer;
  }
}

await Promise.all(Array.from({ length: 64 }, work));
console.log(right);
