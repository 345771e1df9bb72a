import { distinct } from "../base/lists.js";
import type { Tokens } from "../models/model.js";
import type { LoggedCall } from "./call-log.js";

/** The calls that a task used, at their original tokens and time, whoever paid for them. */
export interface Usage {
  calls: number[];
  tokens: Tokens;
  seconds: number;
  cutOff?: number;
  served?: string[];
  dropped?: string[];
  warnings?: string[];
}

export const noUsage = (): Usage => ({ calls: [], tokens: { input: 0, output: 0 }, seconds: 0 });

export function addCall(usage: Usage, { id, reply }: LoggedCall): void {
  usage.calls.push(id);
  usage.tokens.input += reply.tokens.input;
  usage.tokens.output += reply.tokens.output;
  usage.seconds += reply.seconds ?? 0;
  if (reply.stop === "length") usage.cutOff = (usage.cutOff ?? 0) + 1;
  if (reply.served) usage.served = distinct([...(usage.served ?? []), reply.served]);
  if (reply.dropped) usage.dropped = distinct([...(usage.dropped ?? []), ...reply.dropped]);
  if (reply.warnings) usage.warnings = distinct([...(usage.warnings ?? []), ...reply.warnings]);
}
