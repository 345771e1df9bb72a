import { PassingFault, promptTooLong } from "../faults.js";
import { bearer, type Wire } from "./wire.js";

interface Chat {
  model?: string;
  done?: boolean;
  done_reason?: string;
  message?: { content?: string; thinking?: string };
  prompt_eval_count?: number;
  eval_count?: number;
}

/** It stops a token or two short of a full window. */
const WINDOW_SLACK = 4;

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
  const { prompt_eval_count: input, eval_count: output } = chat;
  // No reply is cut by --context, so raising that keeps every logged call.
  if (chat.done_reason === "length" && (input ?? 0) + (output ?? 0) >= context - WINDOW_SLACK) {
    throw promptTooLong(
      `${input} tokens, of ${context}, left too few for the reply`,
      "Raise --context, or set --max-tokens.",
    );
  }
  return {
    text: chat.message?.content ?? "",
    thinking: chat.message?.thinking || undefined,
    stop: chat.done_reason === "length" ? "length" : "end",
    tokens: { input, output },
    served: chat.model,
  };
};
