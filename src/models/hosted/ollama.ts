import { PassingFault } from "../faults.js";
import { bearer, type Wire } from "./wire.js";

interface Chat {
  model?: string;
  done?: boolean;
  done_reason?: string;
  message?: { content?: string; thinking?: string };
  prompt_eval_count?: number;
  eval_count?: number;
}

/** Ollama's own API. Its OpenAI-style one cannot set the window, and drops the start of a long prompt in silence. */
export const ollama: Wire = async (request, { model, baseUrl, key, context, post }, signal) => {
  const { messages, schema, jsonMode, temperature, seed, maxTokens, reasoning, without } = request;
  const body = {
    model,
    messages,
    stream: false,
    truncate: false,
    shift: false,
    format: schema ?? (jsonMode ? "json" : undefined),
    think: reasoning && reasoning !== "none" && (without.has("reasoning level") || reasoning),
    options: { num_ctx: context, temperature, seed, num_predict: maxTokens },
  };
  const chat: Chat = await post(`${baseUrl.replace(/\/(v1|api)$/, "")}/api/chat`, bearer(key), body, signal);
  if (!chat.done) throw new PassingFault(`${model} sent no whole reply`);
  return {
    text: chat.message?.content ?? "",
    thinking: chat.message?.thinking || undefined,
    stop: chat.done_reason === "length" ? "length" : "end",
    tokens: { input: chat.prompt_eval_count, output: chat.eval_count },
    served: chat.model,
  };
};
