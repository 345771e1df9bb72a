// The baseline: the same calls and replies, each from an empty context, with one sampling step for every token.
// It applies no grammar, which only makes it faster.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { getLlama } from "node-llama-cpp";
import { promptRenderer } from "../dist/models/local/prompt.js";

const [weights, file] = process.argv.slice(2);
const llama = await getLlama({ build: "never", maxThreads: availableParallelism() });
const model = await llama.loadModel({ modelPath: weights });
const sequence = (await model.createContext({ contextSize: 8192, threads: llama.maxThreads })).getSequence();
const render = promptRenderer(model, weights);

for (const { request, reply } of JSON.parse(readFileSync(file, "utf8"))) {
  await sequence.clearHistory();
  const steps = sequence.evaluate(render(request).tokens, { yieldEogToken: true });
  await steps.next();
  for (const token of model.tokenize(reply.text)) await steps.next(token);
  await steps.return();
}
await llama.dispose();
