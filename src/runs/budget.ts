import { MentalizeError } from "../base/errors.js";
import { costOf, type Prices, type Reply } from "../models/model.js";

export interface Limits {
  /** The most calls to pay for. Replays are free. */
  maxCalls?: number;
  /** In the currency of the models' prices. */
  maxCost?: number;
}

export class BudgetSpent extends MentalizeError {
  override name = "BudgetSpent";
}

/** Counts what is paid for now, and refuses calls past the limits. */
export class Budget {
  calls = 0;
  cost = 0;
  #inFlight = 0;
  #dearest: number | undefined;
  #waiting: (() => void)[] = [];

  constructor(readonly limits: Limits = {}) {}

  async spend(prices: Prices | undefined, call: () => Promise<Reply>): Promise<Reply> {
    for (let limit = this.#limitInTheWay(); limit; limit = this.#limitInTheWay()) {
      if (this.#inFlight === 0) throw new BudgetSpent(`stopped at ${limit}`);
      await new Promise<void>((resolve) => this.#waiting.push(resolve));
    }
    this.#inFlight++;
    try {
      const reply = await call();
      const cost = prices ? costOf(reply.tokens, prices) : 0;
      this.calls++;
      this.cost += cost;
      this.#dearest = Math.max(this.#dearest ?? 0, cost);
      return reply;
    } finally {
      this.#inFlight--;
      for (const wake of this.#waiting.splice(0)) wake();
    }
  }

  /** A call's cost is known only afterwards, so each is reckoned at the dearest so far, and the first goes alone. */
  #limitInTheWay(): string | undefined {
    const { maxCalls = Infinity, maxCost } = this.limits;
    if (this.calls + this.#inFlight >= maxCalls) return `--max-calls ${maxCalls}`;
    if (maxCost === undefined) return undefined;
    const fits =
      this.#dearest === undefined
        ? this.#inFlight === 0 && maxCost > 0
        : this.cost + (this.#inFlight + 1) * this.#dearest <= maxCost;
    return fits ? undefined : `--max-cost ${maxCost}`;
  }
}
