import { parentPort } from "node:worker_threads";
import { InputError, MentalizeError, messageOf } from "../base/errors.js";
import { NotFound } from "../base/refusals.js";
import type { Answer } from "./background.js";
import { READINGS, type Readings } from "./readings.js";

parentPort?.on("message", async ({ name, args }: { name: keyof Readings; args: unknown[] }) => {
  const answer = (given: Answer) => parentPort?.postMessage(given);
  try {
    answer({ value: await (READINGS[name] as (...args: unknown[]) => unknown)(...args) });
  } catch (error) {
    const fault =
      error instanceof NotFound
        ? "missing"
        : error instanceof InputError
          ? "input"
          : error instanceof MentalizeError
            ? "known"
            : "unexpected";
    answer({ fault, message: messageOf(error) });
  }
});
