import { endingWith, type Request } from "./model.js";

export const oneOfTheseLines = (lines: readonly string[]): string =>
  `Reply with exactly one of these lines, and nothing else:\n${lines.join("\n")}`;

/** For a back end with no probabilities: the likeliest reply is asked for as a choice. */
export function withoutLikeliest(request: Request): Request {
  const { messages, output } = request;
  if (output?.kind !== "likeliest") return request;
  const asked = oneOfTheseLines(output.replies);
  return { ...request, messages: endingWith(messages, asked), output: { kind: "choice", choices: output.replies } };
}
