import { PassingFault } from "../faults.js";
import { assistant, estimatePrompt } from "../model.js";
import { type Body, bearer, type Wire, type WireReply, type WireRequest } from "./wire.js";

interface Completion {
  model?: string;
  /** OpenRouter's host. */
  provider?: string;
  choices?: {
    finish_reason?: string | null;
    message?: {
      content?: string | { type?: string; text?: string }[] | null;
      refusal?: string | null;
      reasoning?: string | null;
      reasoning_content?: string | null;
    };
  }[];
  usage?: { prompt_tokens?: number; completion_tokens?: number };
}

const BROKEN_OFF = ["error", "abort", "insufficient_system_resource"];

function replyOf({ choices, usage, model, provider }: Completion, who: string): WireReply {
  const { message, finish_reason: finish } = choices?.[0] ?? {};
  const { content, refusal, reasoning, reasoning_content: thinking } = message ?? {};
  const text = Array.isArray(content)
    ? content.map((part) => (part.type === "text" ? part.text : "")).join("")
    : content;
  if (BROKEN_OFF.includes(finish ?? "") || !(finish || text || refusal)) {
    throw new PassingFault(`${who} sent no whole reply${finish ? ` (${finish})` : ""}`);
  }
  return {
    text: String(refusal || text || ""),
    thinking: thinking || reasoning || undefined,
    stop: refusal || finish === "content_filter" ? "refusal" : /length/.test(finish ?? "") ? "length" : "end",
    tokens: { input: usage?.prompt_tokens, output: usage?.completion_tokens },
    served: model && provider ? `${model} on ${provider}` : model,
  };
}

function bodyOf({ messages, prefill, schema, jsonMode, temperature, seed, maxTokens, without }: WireRequest): Body {
  const bySchema = schema && { type: "json_schema", json_schema: { name: "reply", strict: true, schema } };
  return {
    messages: prefill ? [...messages, assistant(prefill)] : messages,
    response_format: bySchema ?? (jsonMode ? { type: "json_object" } : undefined),
    temperature,
    seed,
    [without.has("max_tokens") ? "max_completion_tokens" : "max_tokens"]: maxTokens,
  };
}

/** OpenAI's chat format, with the fields that a dialect adds. It is spoken here, at a quarter of a package's cost a call. */
const dialect =
  (fieldsFor: (request: WireRequest) => Body): Wire =>
  async (request, { model, baseUrl, key, post }, signal) => {
    const [base, query] = baseUrl.split("?");
    const body = { model, ...bodyOf(request), ...fieldsFor(request) };
    return replyOf(await post(`${base}/chat/completions${query ? `?${query}` : ""}`, bearer(key), body, signal), model);
  };

const speakCompatible = dialect(({ prefill, reasoning, without }) => ({
  ...(prefill && { continue_final_message: true, add_generation_prompt: false }),
  ...(reasoning && { chat_template_kwargs: { enable_thinking: reasoning !== "none" } }),
  ...(reasoning && reasoning !== "none" && !without.has("reasoning level") && { reasoning_effort: reasoning }),
}));

/** Under this share of the estimate, a prompt was probably cut. A short prompt's estimate is too rough to tell. */
const CUT = { share: 0.5, from: 400 };

export const compatible: Wire = async (request, endpoint, signal) => {
  const reply = await speakCompatible(request, endpoint, signal);
  const [read, sent] = [reply.tokens.input, estimatePrompt(request.messages)];
  if (!read || sent < CUT.from || read >= sent * CUT.share) return reply;
  return {
    ...reply,
    warnings: [
      "the server counted far fewer prompt tokens than were sent, and may have cut the story: raise its context length",
    ],
  };
};

export const openRouter = dialect(({ reasoning }) => ({
  // Or else it would ignore settings that a host lacks, and cut the middle out of long prompts, in silence.
  provider: { require_parameters: true },
  plugins: [{ id: "context-compression", enabled: false }],
  ...(reasoning && { reasoning: { effort: reasoning } }),
}));

const speakDeepSeek = dialect(({ messages, prefill, reasoning, without }) => ({
  ...(prefill && { messages: [...messages, { ...assistant(prefill), prefix: true }] }),
  ...(reasoning && { thinking: { type: reasoning === "none" ? "disabled" : "enabled" } }),
  ...(reasoning && reasoning !== "none" && !without.has("reasoning level") && { reasoning_effort: reasoning }),
}));

export const deepSeek: Wire = async (request, endpoint, signal) => {
  const baseUrl = request.prefill ? `${endpoint.baseUrl.replace(/\/(v1|beta)$/, "")}/beta` : endpoint.baseUrl;
  const reply = await speakDeepSeek(request, { ...endpoint, baseUrl }, signal);
  // While thinking, it accepts a temperature and ignores it.
  return reply.thinking && request.temperature !== undefined ? { ...reply, dropped: ["temperature"] } : reply;
};
