import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { InputError, MentalizeError } from "../base/errors.js";
import { NotFound } from "../base/refusals.js";
import { builtFile } from "./built.js";
import type { Readings } from "./readings.js";

const MOST_THREADS = 3;
const MOST_REMEMBERED = 32;

const FAULTS = {
  missing: (problem: string) => new NotFound({ problem }),
  input: (problem: string) => new InputError({ problem }),
  known: (problem: string) => new MentalizeError(problem),
  unexpected: (problem: string) => new Error(problem),
};

export type Answer = { value: unknown } | { fault: keyof typeof FAULTS; message: string };

type Read<Name extends keyof Readings> = Promise<Awaited<ReturnType<Readings[Name]>>>;

/** Runs long readings in threads, so that the server goes on answering and streaming meanwhile. */
export class Background {
  readonly #threads = new Set<Worker>();
  #idle: Worker[] = [];
  readonly #waiting: (() => void)[] = [];
  readonly #remembered = new Map<string, Promise<unknown>>();

  async run<Name extends keyof Readings>(name: Name, ...args: Parameters<Readings[Name]>): Read<Name> {
    while (this.#idle.length === 0 && this.#threads.size >= MOST_THREADS)
      await new Promise<void>((resolve) => this.#waiting.push(resolve));
    const thread = this.#idle.pop() ?? this.#start();
    try {
      thread.postMessage({ name, args });
      const [answer] = (await once(thread, "message")) as [Answer];
      this.#idle.push(thread);
      if ("fault" in answer) throw FAULTS[answer.fault](answer.message);
      return answer.value as Awaited<Read<Name>>;
    } finally {
      this.#waiting.shift()?.();
    }
  }

  /** The same, but done once for as long as the stamp of what it reads stays the same. */
  remembered<Name extends keyof Readings>(stamp: string, name: Name, ...args: Parameters<Readings[Name]>): Read<Name> {
    const key = JSON.stringify([stamp, name, args]);
    const reading = this.#remembered.get(key) ?? this.run(name, ...args);
    this.#remembered.delete(key);
    this.#remembered.set(key, reading);
    reading.catch(() => this.#remembered.delete(key));
    const [oldest = ""] = this.#remembered.keys();
    if (this.#remembered.size > MOST_REMEMBERED) this.#remembered.delete(oldest);
    return reading as Read<Name>;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#threads].map((thread) => thread.terminate()));
  }

  #start(): Worker {
    const thread = new Worker(builtFile("server/worker.js"));
    this.#threads.add(thread);
    thread.on("error", () => {
      this.#threads.delete(thread);
      this.#idle = this.#idle.filter((other) => other !== thread);
    });
    return thread;
  }
}
