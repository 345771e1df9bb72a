import { lookUp } from "../base/names.js";

// In both papers alpha is twice the rank, as it is by default.
const PRESETS = {
  /** Section 4.3. It gives no rate or batch, so those are ours. */
  roletom: { rank: 8, epochs: 3, rate: 1e-4, batchRows: 8 },
  "r-char": { rank: 16, epochs: 3, rate: 1e-5, batchRows: 8, dropout: 0.05, warmUp: 0.1 },
};

export type Preset = keyof typeof PRESETS;

/** A paper's settings, under those that are given. */
export function withPreset<Given extends { preset?: Preset; maxSteps?: number; batchTokens?: number }>(
  given: Given,
): Given {
  if (given.preset === undefined) return given;
  const { epochs, batchRows, ...rest } = lookUp("preset", given.preset, PRESETS);
  const set = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) as Given;
  return { ...rest, ...(!given.maxSteps && { epochs }), ...(!given.batchTokens && { batchRows }), ...set };
}
