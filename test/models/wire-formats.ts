// Each provider's real wire format: how it replies and fails, and where a request holds each thing.
import { completion } from "../support/server.js";

const openAiError = (message, code = null, type = "invalid_request_error") => ({
  error: { message, type, param: null, code },
});

const chat = {
  base: "/v1",
  path: "/v1/chat/completions",
  keyOf: (headers) => headers.authorization?.replace("Bearer ", ""),
  turnsOf: (body) => body.messages.map(({ role, content }) => [role, content]),
  schemaOf: (body) => body.response_format?.json_schema?.schema,
  temperatureOf: (body) => body.temperature,
  limitOf: (body) => body.max_tokens,
  reply: (text) => completion(text),
  cutOff: (text) => completion(text, { finish: "length" }),
  thinking: (thought, text) => completion(text, { reasoning_content: thought }),
  thoughtItAway: completion(null, { finish: "length" }),
  refusal: [200, completion(null, { finish: "content_filter" })],
  empty: { id: "x", choices: [] },
  error: openAiError,
  badKey: [401, openAiError("Incorrect API key provided: KEY", "invalid_api_key")],
  busy: [429, openAiError("Rate limit reached", "rate_limit_exceeded", "requests")],
  tooLong: [400, openAiError("This model's maximum context length is 8192 tokens.", "context_length_exceeded")],
  noModel: [404, openAiError("The model `m` does not exist", "model_not_found")],
};

const message = (content, stop) => ({
  id: "msg_1",
  type: "message",
  role: "assistant",
  model: "served-1",
  content,
  stop_reason: stop,
  stop_sequence: null,
  usage: { input_tokens: 1000, output_tokens: 10 },
});
const thought = (thinking) => ({ type: "thinking", thinking, signature: "c2ln" });
const anthropicError = (text, type = "invalid_request_error") => ({ type: "error", error: { type, message: text } });

const candidate = (parts, finishReason) => ({
  candidates: [{ content: { role: "model", parts }, finishReason, index: 0 }],
  usageMetadata: { promptTokenCount: 1000, candidatesTokenCount: 4, thoughtsTokenCount: 6, totalTokenCount: 1010 },
  modelVersion: "served-1",
});
const googleError = (text, code = 400, status = "INVALID_ARGUMENT", details = []) => ({
  error: { code, message: text, status, details },
});
const googleQuota = (quotaId) =>
  googleError(
    "You exceeded your current quota, please check your plan and billing details.",
    429,
    "RESOURCE_EXHAUSTED",
    [
      { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId }] },
      { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "0.01s" },
    ],
  );

const ollamaReply = (fields, reason) => ({
  model: "served-1",
  message: { role: "assistant", content: "", ...fields },
  done: true,
  done_reason: reason,
  prompt_eval_count: 1000,
  eval_count: 10,
});

export const FORMATS = {
  compatible: {
    ...chat,
    keyVariable: "MENTALIZE_API_KEY",
    continues: (body) => body.continue_final_message && body.add_generation_prompt === false,
    reasons: (body) => body.chat_template_kwargs.enable_thinking && body.reasoning_effort === "low",
    tooLong: [
      500,
      {
        error: {
          code: 500,
          message: "the request exceeds the available context size",
          type: "exceed_context_size_error",
        },
      },
    ],
  },
  openai: {
    ...chat,
    keyVariable: "OPENAI_API_KEY",
    name: "gpt-4o",
    limitOf: (body) => body.max_completion_tokens,
    reasons: (body) => body.reasoning_effort === "low",
    thinking: undefined,
    refusal: [200, completion(null, { refusal: "I cannot help with that." })],
    spent: [429, openAiError("You exceeded your current quota", "insufficient_quota", "insufficient_quota")],
  },
  openrouter: {
    ...chat,
    keyVariable: "OPENROUTER_API_KEY",
    reasons: (body) => body.reasoning.effort === "low",
    thinking: (reasoning, text) => completion(text, { reasoning }),
    refusal: [
      403,
      {
        error: {
          code: 403,
          message: "m requires moderation. Your input was flagged",
          metadata: { reasons: ["violence"] },
        },
      },
    ],
    empty: { error: { code: 502, message: "Provider returned error" } },
    busy: [402, { error: { code: 402, message: "Too much is in flight" } }, { "retry-after": "0" }],
    spent: [402, { error: { code: 402, message: "Insufficient credits" } }],
    tooLong: [200, { error: { code: 400, message: "This endpoint's maximum context length is 8192 tokens." } }],
  },
  deepseek: {
    ...chat,
    keyVariable: "DEEPSEEK_API_KEY",
    schemaOf: undefined,
    continues: (body, path) => body.messages.at(-1).prefix && path === "/beta/chat/completions",
    reasons: (body) => body.thinking.type === "enabled",
    empty: completion("The ring is", { finish: "insufficient_system_resource" }),
    spent: [402, openAiError("Insufficient Balance")],
    noModel: [400, openAiError("Model Not Exist")],
  },
  anthropic: {
    keyVariable: "ANTHROPIC_API_KEY",
    name: "claude-sonnet-4-5",
    base: "",
    path: "/v1/messages",
    keyOf: (headers) => headers["x-api-key"],
    turnsOf: (body) => body.messages.map(({ role, content }) => [role, content[0].text]),
    schemaOf: (body) => body.output_config?.format?.schema,
    temperatureOf: (body) => body.temperature,
    limitOf: (body) => body.max_tokens,
    continues: () => true,
    reasons: (body) => body.thinking.type === "adaptive" && body.output_config.effort === "low",
    reply: (text) => message([{ type: "text", text }], "end_turn"),
    cutOff: (text) => message([{ type: "text", text }], "max_tokens"),
    thinking: (thinking, text) => message([thought(thinking), { type: "text", text }], "end_turn"),
    thoughtItAway: message([thought("Hmm")], "max_tokens"),
    refusal: [200, message([], "refusal")],
    empty: anthropicError("Overloaded", "api_error"),
    error: anthropicError,
    badKey: [401, anthropicError("invalid x-api-key", "authentication_error")],
    busy: [529, anthropicError("Overloaded", "overloaded_error")],
    spent: [400, anthropicError("Your credit balance is too low to access the Anthropic API.")],
    tooLong: [400, anthropicError("prompt is too long: 210000 tokens > 200000 maximum")],
    noModel: [404, anthropicError("model: m", "not_found_error")],
  },
  google: {
    keyVariable: "GEMINI_API_KEY",
    name: "gemini-2.5-flash",
    base: "",
    path: "/v1beta/models/gemini-2.5-flash:generateContent",
    keyOf: (headers) => headers["x-goog-api-key"],
    turnsOf: (body) => body.contents.map(({ role, parts }) => [role === "model" ? "assistant" : role, parts[0].text]),
    schemaOf: ({ generationConfig: config }) => config.responseMimeType && config.responseJsonSchema,
    temperatureOf: (body) => body.generationConfig.temperature,
    limitOf: (body) => body.generationConfig.maxOutputTokens,
    reasons: (body) => body.generationConfig.thinkingConfig.thinkingLevel === "low",
    reply: (text) => candidate([{ text }], "STOP"),
    cutOff: (text) => candidate([{ text }], "MAX_TOKENS"),
    thinking: (thinking, text) => candidate([{ text: thinking, thought: true }, { text }], "STOP"),
    thoughtItAway: { usageMetadata: { promptTokenCount: 1000, thoughtsTokenCount: 10, totalTokenCount: 1010 } },
    refusal: [
      200,
      { promptFeedback: { blockReason: "PROHIBITED_CONTENT" }, usageMetadata: { promptTokenCount: 1000 } },
    ],
    empty: { usageMetadata: { promptTokenCount: 1000 } },
    error: googleError,
    badKey: [
      400,
      googleError("API key not valid. Please pass a valid API key.", 400, "INVALID_ARGUMENT", [
        { reason: "API_KEY_INVALID" },
      ]),
    ],
    busy: [429, googleQuota("GenerateRequestsPerMinutePerProjectPerModel")],
    spent: [429, googleQuota("GenerateRequestsPerDayPerProjectPerModel")],
    tooLong: [
      400,
      googleError("The input token count (2000000) exceeds the maximum number of tokens allowed (1048576)."),
    ],
    noModel: [404, googleError("models/m is not found for API version v1beta", 404, "NOT_FOUND")],
  },
  ollama: {
    keyVariable: "OLLAMA_API_KEY",
    base: "",
    path: "/api/chat",
    keyOf: chat.keyOf,
    turnsOf: chat.turnsOf,
    schemaOf: (body) => body.format,
    temperatureOf: (body) => body.options.temperature,
    limitOf: (body) => body.options.num_predict,
    reasons: (body) => body.think === "low",
    reply: (content) => ollamaReply({ content }, "stop"),
    cutOff: (content) => ollamaReply({ content }, "length"),
    thinking: (thinking, content) => ollamaReply({ content, thinking }, "stop"),
    thoughtItAway: ollamaReply({ thinking: "Hmm" }, "length"),
    empty: { model: "served-1", message: { role: "assistant", content: "The ring" }, done: false },
    error: (text) => ({ error: text }),
    badKey: [401, { error: "unauthorized" }],
    busy: [503, { error: "server busy, please try again.  maximum pending requests exceeded" }],
    tooLong: [400, { error: "the input length exceeds the context length" }],
    noModel: [404, { error: "model 'm' not found" }],
  },
};
