import { InputError } from "../../base/errors.js";
import { hashOf } from "../../base/hash.js";
import { lookUp } from "../../base/names.js";
import type { ModelEntry } from "../config.js";
import { estimatePrompt, estimateTokens, type OpenModel, type Reply, type Request } from "../model.js";
import { splitThinking } from "../thinking.js";
import { Filtered } from "./classify.js";
import { wantedText } from "./fallbacks.js";
import { httpClient } from "./http.js";
import { liveText } from "./live-text.js";
import { PROVIDERS, type Provider } from "./providers.js";
import { Refusals } from "./refusals.js";
import type { Endpoint, WireReply, WireRequest } from "./wire.js";

const SECRET = /key|secret|password|authorization|token$/i;

function baseUrlOf(kind: string, given: string | undefined, { address, keyVariables }: Provider): string {
  const text = given ?? (address && (process.env[address.variable] || address.url));
  // OLLAMA_HOST is often a bare host.
  const bare = kind === "ollama" && text && !text.includes("://");
  const full = bare ? `http://${text}${/:\d+$/.test(text) ? "" : ":11434"}` : text;
  if (!full || !/^https?:\/\//.test(full) || !URL.canParse(full)) {
    throw new InputError({
      problem: `${kind}: needs its server's base URL`,
      fix: `Write ${kind}:NAME@http://localhost:8000/v1.`,
    });
  }
  const url = new URL(full);
  if (url.username || url.password || [...url.searchParams.keys()].some((name) => SECRET.test(name))) {
    const fix = `The URL is stored with every run: put the key in ${keyVariables[0]}.`;
    throw new InputError({ problem: `the URL of ${url.host} holds a password or key`, fix });
  }
  // The providers' own clients take these without the version.
  const version =
    url.pathname === "/" && ["anthropic", "google"].includes(kind) ? new URL(address?.url ?? full).pathname : "";
  return url.origin + version + url.pathname.replace(/(\/chat\/completions)?\/*$/, "") + url.search;
}

function completed(reply: WireReply, request: Request, sent: WireRequest): Reply {
  const inline = splitThinking(reply.text);
  const { input, output } = reply.tokens;
  const counted = typeof input === "number" && typeof output === "number";
  // A prefill that is all thinking has no place before the text, once the content has closed it.
  const closesPrefill = inline.text !== reply.text && !splitThinking(request.prefill ?? "").text;
  const wanted = closesPrefill ? { ...request, prefill: undefined } : request;
  return {
    ...reply,
    text: reply.stop === "refusal" || !inline.text ? inline.text : wantedText(inline.text, wanted, sent),
    // Thinking in the content is what the prompt asked for; the server's own is about the task.
    thinking: inline.thinking ?? reply.thinking,
    tokens: counted ? { input, output } : { input: estimatePrompt(sent.messages), output: estimateTokens(reply.text) },
    warnings: counted ? reply.warnings : ["the server does not count tokens, so they are estimated"],
  };
}

/** A model on a server: `NAME` or `NAME@URL` of one of the providers. */
export function hostedBackEnd(
  kind: string,
  spec: string,
  { body: extra = {}, keyVariable: ownVariable, identity, context }: ModelEntry & { context: number },
): Pick<OpenModel, "generate" | "identify" | "close" | "lacksKey"> {
  const provider = lookUp("provider", kind, PROVIDERS);
  const [, model = spec, givenUrl] = /^(.+?)@(\w+:\/\/.*)$/.exec(spec) ?? [];
  const baseUrl = baseUrlOf(kind, givenUrl, provider);
  const keyVariable =
    ownVariable ?? provider.keyVariables.find((name) => process.env[name]) ?? provider.keyVariables[0];
  const key = process.env[keyVariable]?.trim() || undefined;
  const lacksKey = !key && (ownVariable !== undefined || !provider.keyOptional);
  const { post, close } = httpClient({ who: `${model} at ${baseUrl}`, key, keyVariable, extra });
  const endpointOf = (onText?: (text: string) => void): Endpoint => {
    const streaming = onText && { format: provider.stream, onText };
    return {
      model,
      baseUrl,
      key,
      context,
      post: (url, headers, sent, signal) => post(url, headers, sent, signal, streaming),
    };
  };
  const refusals = new Refusals(provider.lacks);
  const body = JSON.parse(JSON.stringify(extra, (name, value) => (SECRET.test(name) ? hashOf(value) : value)));

  return {
    close,
    lacksKey,
    identify: async () => ({ provider: kind, model, server: identity ?? baseUrl, body }),
    async generate(request, live) {
      // Checked only now, since a finished run repeats without a key.
      if (lacksKey) throw new InputError({ problem: `${kind}:${model} needs a key`, fix: `Set ${keyVariable}.` });
      try {
        const listening = live?.onText && liveText(request, live.onText);
        const stream = listening && (request.output?.kind ?? "text") === "text";
        const { reply, sent } = await refusals.call({ ...request, stream }, (wired) =>
          provider.wire(wired, endpointOf(wired.stream ? listening?.listener(wired) : undefined), live?.signal),
        );
        const whole = completed(reply, request, sent);
        listening?.finish(whole.text);
        return whole;
      } catch (error) {
        if (error instanceof Filtered) return { text: error.message, stop: "refusal", tokens: { input: 0, output: 0 } };
        throw error;
      }
    },
  };
}
