import type { Message, Reasoning, Reply, Schema } from "../model.js";
import type { StreamFormat } from "./streams.js";

/** What a server may turn down, and a call can do without. */
export type Setting =
  | "prefill"
  | "temperature"
  | "seed"
  | "json_schema"
  | "json_object"
  | "max_tokens"
  | "reasoning level"
  | "reasoning"
  | "stream";

/** A request that holds only what the server is thought to take. */
export interface WireRequest {
  messages: readonly Message[];
  /** For the server to continue. */
  prefill?: string;
  schema?: Schema;
  /** JSON with no schema. */
  jsonMode: boolean;
  temperature?: number;
  seed?: number;
  maxTokens?: number;
  reasoning?: Reasoning;
  stream?: boolean;
  /** For settings that have a second form: `max_completion_tokens`, and a budget for thinking. */
  without: ReadonlySet<Setting>;
}

export type WireReply = Omit<Reply, "tokens"> & { tokens: Partial<Reply["tokens"]> };

export type Body = Record<string, unknown>;

/** Where a model is served, and how to reach it. */
export interface Endpoint {
  model: string;
  baseUrl: string;
  key: string | undefined;
  context: number;
  /** Posts JSON, with the user's extra fields, and gives the JSON that comes back. Every failure is thrown as a fault. */
  post(url: string, headers: Record<string, string>, body: Body, signal?: AbortSignal): Promise<Body>;
}

export interface Streaming {
  format: StreamFormat;
  onText(text: string): void;
}

/** Speaks one provider's format. */
export type Wire = (request: WireRequest, endpoint: Endpoint, signal?: AbortSignal) => Promise<WireReply>;

export const bearer = (key: string | undefined): Record<string, string> =>
  key ? { authorization: `Bearer ${key}` } : {};
