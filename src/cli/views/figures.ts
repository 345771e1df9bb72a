import { counted, percent } from "../../base/text.js";
import type { Interval } from "../../stats/intervals.js";

export const fixed = (value: number | null): string => value?.toFixed(2) ?? "–";

export const intervalText = (interval: Interval | null, format: (share: number) => string = percent): string =>
  interval ? `[${format(interval[0])}, ${format(interval[1])}]` : "";

/** In the currency of the prices, with enough digits for a cheap run. */
export const money = (cost: number | null): string =>
  cost === null ? "–" : cost.toFixed(cost >= 1 || cost === 0 ? 2 : 4);

export const paidText = (paid?: { calls: number; cost: number }): string =>
  paid ? ` Paid now: ${counted(paid.calls, "call")}${paid.cost > 0 ? `, costing ${money(paid.cost)}` : ""}.` : "";

export const timeText = (isoTime: string): string => `${isoTime.slice(0, 16).replace("T", " ")} UTC`;
