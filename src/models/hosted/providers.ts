import { compatible, deepSeek, openRouter } from "./chat-completions.js";
import { ollama } from "./ollama.js";
import { anthropic, google, openAi } from "./sdk.js";
import { anthropicStream, chatStream, googleStream, ollamaStream, type StreamFormat } from "./streams.js";
import type { Setting, Wire } from "./wire.js";

export interface Provider {
  wire: Wire;
  stream: StreamFormat;
  /** The first that is set is used. */
  keyVariables: readonly [string, ...string[]];
  keyOptional?: true;
  /** The base URL, and the variable that replaces it. */
  address?: { url: string; variable: string };
  /** What it is known not to have. Everything else is learned from its refusals. */
  lacks: readonly Setting[];
}

export const PROVIDERS: Readonly<Record<string, Provider>> = {
  openai: {
    wire: openAi,
    stream: chatStream,
    keyVariables: ["OPENAI_API_KEY"],
    address: { url: "https://api.openai.com/v1", variable: "OPENAI_BASE_URL" },
    lacks: ["prefill", "max_tokens", "reasoning level"],
  },
  anthropic: {
    wire: anthropic,
    stream: anthropicStream,
    keyVariables: ["ANTHROPIC_API_KEY"],
    address: { url: "https://api.anthropic.com/v1", variable: "ANTHROPIC_BASE_URL" },
    lacks: ["seed", "json_object", "max_tokens"],
  },
  google: {
    wire: google,
    stream: googleStream,
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
    address: { url: "https://generativelanguage.googleapis.com/v1beta", variable: "GOOGLE_GEMINI_BASE_URL" },
    lacks: ["prefill", "max_tokens"],
  },
  openrouter: {
    wire: openRouter,
    stream: chatStream,
    keyVariables: ["OPENROUTER_API_KEY"],
    address: { url: "https://openrouter.ai/api/v1", variable: "OPENROUTER_BASE_URL" },
    // Whether a host continues a prefill cannot be told from its reply.
    lacks: ["prefill", "reasoning level"],
  },
  deepseek: {
    wire: deepSeek,
    stream: chatStream,
    keyVariables: ["DEEPSEEK_API_KEY"],
    address: { url: "https://api.deepseek.com", variable: "DEEPSEEK_BASE_URL" },
    lacks: ["json_schema", "seed"],
  },
  ollama: {
    wire: ollama,
    stream: ollamaStream,
    keyVariables: ["OLLAMA_API_KEY"],
    keyOptional: true,
    address: { url: "http://127.0.0.1:11434", variable: "OLLAMA_HOST" },
    lacks: ["prefill", "max_tokens"],
  },
  compatible: {
    wire: compatible,
    stream: chatStream,
    keyVariables: ["MENTALIZE_API_KEY"],
    keyOptional: true,
    lacks: [],
  },
};
