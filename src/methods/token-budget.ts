import { assistant, type Message, type Model, type Request } from "../models/model.js";
import type { Method } from "./method.js";
import { FINAL_ANSWER, finalAnswer } from "./prompt-parts.js";

/** Some servers refuse a lower limit. */
export const LEAST_TOKENS = 16;

class Spent extends Error {
  constructor(readonly conversation: readonly Message[]) {
    super("the token budget is spent");
  }
}

/** A chain of thought, the simulator or the reasoner: not finding the role or the events, nor the last turn. */
function isReasoning({ messages, output = { kind: "text" } }: Request): boolean {
  if (messages.some(({ role, content }) => role === "user" && content.startsWith(FINAL_ANSWER))) return false;
  const fields = output.kind === "json" ? (output.schema.properties ?? {}) : {};
  return output.kind === "text" || "entries" in fields || "reason" in fields;
}

/** The reasoning turns share a budget. Text that is cut off stays as it is, and the last turn always runs. */
export const withTokenBudget =
  (method: Method, tokens: number): Method =>
  async (problem, model) => {
    let left = tokens;
    const generate: Model["generate"] = async (request, live) => {
      if (!isReasoning(request)) return model.generate(request, live);
      if (left < LEAST_TOKENS) throw new Spent(request.messages.slice(0, -1));
      const reply = await model.generate({ ...request, maxTokens: left }, live);
      left -= reply.tokens.output;
      if (reply.stop !== "length") return reply;
      throw new Spent([...request.messages, assistant(reply.text || reply.thinking || "…")]);
    };
    try {
      return await method(problem, { id: model.id, tunedFor: model.tunedFor, generate });
    } catch (error) {
      if (!(error instanceof Spent)) throw error;
      return { answer: await finalAnswer(problem, error.conversation, model) };
    }
  };
