import { distinct } from "../../base/lists.js";
import type { Request } from "../model.js";
import { Rejected } from "./classify.js";
import { wireRequestOf } from "./fallbacks.js";
import type { Setting, WireReply, WireRequest } from "./wire.js";

/** How a refusal names each setting, and whether a request uses it. In a clash of two, the earlier one goes. */
const SETTINGS: Record<Setting, { named: RegExp; used(request: WireRequest): unknown }> = {
  prefill: {
    named: /prefill|prefix|continue_final_message|add_generation_prompt|(last|final) message|end with a user/i,
    used: ({ prefill }) => prefill,
  },
  temperature: { named: /temperature/i, used: ({ temperature }) => temperature !== undefined },
  seed: { named: /\bseed\b/i, used: ({ seed }) => seed !== undefined },
  json_schema: {
    named: /schema|(?<![a-z])format\b|structured|grammar|json mode|tool_choice/i,
    used: ({ schema }) => schema,
  },
  json_object: { named: /json|(?<![a-z])format\b/i, used: ({ jsonMode }) => jsonMode },
  max_tokens: {
    named: /max_completion_tokens|(unsupported|unknown|unrecognized).{0,30}max_tokens/i,
    used: ({ maxTokens }) => maxTokens,
  },
  "reasoning level": {
    named: /effort|adaptive|thinking.?level|think value/i,
    used: ({ reasoning }) => reasoning && reasoning !== "none",
  },
  reasoning: { named: /reasoning|think|chat_template_kwargs/i, used: ({ reasoning }) => reasoning },
  stream: { named: /\bstream/i, used: ({ stream }) => stream },
};

/** What to try without when a refusal names nothing, least missed first. */
const SUSPECTS: readonly Setting[] = ["seed", "json_schema", "json_object", "prefill", "stream"];
/** OpenRouter says only that no host takes all the settings. Mostly that is a reasoning model's temperature. */
const UNNAMED_BY_ROUTER = /no endpoints found/i;
/** Some servers go on to quote the request, which names every setting. */
const ECHO = /['"](?:input|body|messages)\\*['"]\s*:/;
/** Refusals come fast, so the other calls wait no longer than this for the first. */
const FIRST_CALL_MS = 1000;

const ALL = Object.keys(SETTINGS) as Setting[];

const settingsOf = (request: WireRequest): Setting[] =>
  ALL.filter((setting) => !request.without.has(setting) && SETTINGS[setting].used(request));

type Send = (request: WireRequest) => Promise<WireReply>;

/** Learns which settings a model's server refuses, and goes without them from then on. */
export class Refusals {
  readonly #refused = new Set<Setting>();
  /** A setting that has worked is dropped only for the call that it fails, such as one with an odd schema. */
  readonly #proven = new Set<Setting>();
  readonly #firstCalls = new Map<string, Promise<unknown>>();

  constructor(readonly lacks: readonly Setting[]) {}

  /** The first call with a set of settings goes ahead alone, so that a refusal is met once and not by every call. */
  async call(request: Request & { stream?: boolean }, send: Send): Promise<{ reply: WireReply; sent: WireRequest }> {
    const kind = settingsOf(wireRequestOf(request, new Set(this.lacks))).join();
    const first = this.#firstCalls.get(kind);
    if (first) return first.then(() => this.#negotiate(request, send));
    const call = this.#negotiate(request, send);
    const headStart = new Promise((resolve) => setTimeout(resolve, FIRST_CALL_MS).unref());
    this.#firstCalls.set(kind, Promise.race([call.catch(() => {}), headStart]));
    return call;
  }

  async #negotiate(request: Request, send: Send): Promise<{ reply: WireReply; sent: WireRequest }> {
    const without = new Set([...this.lacks, ...this.#refused]);
    let guessed: Setting[] = [];
    let unexplained: Rejected | undefined;
    for (;;) {
      const sent = wireRequestOf(request, new Set([...without, ...guessed]));
      const used = settingsOf(sent);
      try {
        const reply = await send(sent);
        // Only now is it known that going without them helped.
        for (const setting of sent.without) if (!this.#proven.has(setting)) this.#refused.add(setting);
        for (const setting of used) this.#proven.add(setting);
        const missed = [...sent.without].filter((setting) => this.#wasWanted(setting, request, sent));
        const dropped = distinct([...missed, ...(reply.dropped ?? [])]);
        return { reply: { ...reply, dropped: dropped.length > 0 ? dropped : undefined }, sent };
      } catch (error) {
        if (!(error instanceof Rejected)) throw error;
        const named = used.find((setting) => SETTINGS[setting].named.test(error.detail.split(ECHO)[0] ?? ""));
        if (named) {
          without.add(named);
          continue;
        }
        unexplained ??= error;
        const next = this.#nextGuess(guessed, wireRequestOf(request, without), used, error);
        if (!next) throw unexplained;
        guessed = next;
      }
    }
  }

  /** Temperature is tried alone before anything else is given up for it; the rest are given up one after another. */
  #nextGuess(guessed: Setting[], whole: WireRequest, used: Setting[], { detail }: Rejected): Setting[] | undefined {
    const suspectsTemperature = UNNAMED_BY_ROUTER.test(detail) && settingsOf(whole).includes("temperature");
    if (suspectsTemperature && guessed.length === 0) return ["temperature"];
    const kept = guessed.join() === "temperature" ? [] : guessed;
    const next = SUSPECTS.find((setting) => used.includes(setting));
    if (next) return [...kept, next];
    return suspectsTemperature && !guessed.includes("temperature") ? [...guessed, "temperature"] : undefined;
  }

  /** Whether the call would have used a setting that the server refused. */
  #wasWanted(setting: Setting, request: Request, { without }: WireRequest): boolean {
    if (this.lacks.includes(setting)) return false;
    const others = new Set([...without].filter((other) => other !== setting));
    return settingsOf(wireRequestOf(request, others)).includes(setting);
  }
}
