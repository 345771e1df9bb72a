import { PassingFault } from "./faults.js";
import type { Model } from "./model.js";

const FIRST_LIMIT = 8;
/** Successes between a refusal and the next try of one more call at once. */
const PROBE_AFTER = { least: 8, most: 256 };

/** How many calls a server is given at once: as many as it is seen to take, up to a ceiling. */
class Gate {
  #limit: number;
  #inFlight = 0;
  #successes = 0;
  #probeAfter = 1;
  #lastRefusal = { limit: 0, probeAfter: PROBE_AFTER.least };
  #pause: NodeJS.Timeout | undefined;
  readonly #waiting = new Set<() => void>();

  constructor(readonly ceiling: number) {
    this.#limit = Math.min(ceiling, FIRST_LIMIT);
  }

  async enter(signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    if (this.#waiting.size === 0 && this.#hasRoom) {
      this.#inFlight++;
      return;
    }
    await new Promise<void>((resolve, reject) => {
      const admit = () => {
        signal?.removeEventListener("abort", giveUp);
        resolve();
      };
      const giveUp = () => {
        this.#waiting.delete(admit);
        this.#pause?.unref();
        reject(signal?.reason);
      };
      signal?.addEventListener("abort", giveUp, { once: true });
      this.#waiting.add(admit);
      this.#pause?.ref();
    });
  }

  leave(): void {
    this.#inFlight--;
    this.#admit();
  }

  /** Each raise that goes well halves the wait for the next, so that the limit recovers fast. */
  succeeded(): void {
    if (++this.#successes < this.#probeAfter || this.#limit >= this.ceiling) return;
    this.#limit++;
    this.#successes = 0;
    this.#probeAfter = Math.ceil(this.#probeAfter / 2);
  }

  /** The other calls in flight are what the server does take. Meeting the same wall again doubles the wait. */
  refused(waitSeconds = 0): void {
    const others = this.#inFlight - 1;
    this.#limit = Math.max(1, Math.min(this.#limit, others));
    const again = this.#limit === this.#lastRefusal.limit && this.#successes < PROBE_AFTER.least / 2 + this.#limit;
    this.#probeAfter = again ? Math.min(PROBE_AFTER.most, 2 * this.#lastRefusal.probeAfter) : PROBE_AFTER.least;
    this.#lastRefusal = { limit: this.#limit, probeAfter: this.#probeAfter };
    this.#successes = 0;
    // Refused while alone: the limit is on the rate, and holds for every call.
    if (others === 0 && waitSeconds > 0) {
      this.#pause = setTimeout(() => {
        this.#pause = undefined;
        this.#admit();
      }, waitSeconds * 1000);
      if (this.#waiting.size === 0) this.#pause.unref();
    }
  }

  get #hasRoom(): boolean {
    return this.#inFlight < this.#limit && !this.#pause;
  }

  #admit(): void {
    for (const admit of this.#waiting) {
      if (!this.#hasRoom) return;
      this.#waiting.delete(admit);
      this.#inFlight++;
      admit();
    }
  }
}

/** Keeps the calls in flight under a ceiling, and under whatever the server's refusals show that it takes. */
export function throttled(model: Model, ceiling: number): Model {
  const gate = new Gate(ceiling);
  return {
    id: model.id,
    async generate(request, live) {
      await gate.enter(live?.signal);
      try {
        const reply = await model.generate(request, live);
        gate.succeeded();
        return reply;
      } catch (error) {
        if (error instanceof PassingFault && error.kind === "busy") gate.refused(error.waitSeconds);
        throw error;
      } finally {
        gate.leave();
      }
    },
  };
}
