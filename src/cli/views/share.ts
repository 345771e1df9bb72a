import { percent, thousands } from "../../base/text.js";
import type { Share } from "../../evaluation/shares.js";
import { intervalText } from "./figures.js";

export const SHARE_COLUMNS = ["%", "95% interval", "n"];

export const shareCells = ({ value, interval, n }: Share): string[] => [
  percent(value),
  intervalText(interval),
  thousands(n),
];

export const egocentricRows = (measures: { egocentric: Share; egocentricFirst: Share }): string[][] => [
  ["egocentric bias, on hidden moves", ...shareCells(measures.egocentric)],
  ["egocentric bias, with no prior belief", ...shareCells(measures.egocentricFirst)],
];
