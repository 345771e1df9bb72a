import { endingWith, type Request } from "./model.js";

/** For a back end with no probabilities: the likeliest reply is asked for as a choice. */
export function withoutLikeliest(request: Request): Request {
  const { messages, output } = request;
  if (output?.kind !== "likeliest") return request;
  const asked = `Reply with exactly one of these lines, and nothing else:\n${output.replies.join("\n")}`;
  return { ...request, messages: endingWith(messages, asked), output: { kind: "choice", choices: output.replies } };
}
