// An OpenAI-style server that admits a number of calls at a time, each for a number of milliseconds.
import { createServer } from "node:http";

const [admits, ms] = process.argv.slice(2).map(Number);
const REPLY = JSON.stringify({
  model: "mock",
  choices: [{ index: 0, message: { role: "assistant", content: '{"answer":"box"}' }, finish_reason: "stop" }],
  usage: { prompt_tokens: 130, completion_tokens: 6 },
});
const counts = { calls: 0, refused: 0 };
let inFlight = 0;

function answer(request, response) {
  const send = (status, body, headers) =>
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(body);
  if (request.url === "/counts") return send(200, JSON.stringify(counts));
  counts.calls++;
  if (inFlight >= admits) {
    counts.refused++;
    return send(429, '{"error":{"message":"Too many requests"}}', { "retry-after": "1" });
  }
  if (ms === 0) return send(200, REPLY);
  inFlight++;
  setTimeout(() => {
    inFlight--;
    send(200, REPLY);
  }, ms);
}

const server = createServer((request, response) => request.resume().on("end", () => answer(request, response)));
server.listen(0, "127.0.0.1", () => process.send(server.address().port));
