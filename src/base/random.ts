import { createHash } from "node:crypto";

/** Gives numbers in [0, 1). */
export type Random = () => number;

/**
 * A stream of numbers (sfc32) that depends only on the keys: `seeded(7, "choices", item.id)`.
 * It is written out here because published samples depend on it, and must not move with a library's version.
 */
export function seeded(...keys: readonly (string | number)[]): Random {
  const digest = createHash("sha256").update(JSON.stringify(keys)).digest();
  let a = digest.readInt32LE(0);
  let b = digest.readInt32LE(4);
  let c = digest.readInt32LE(8);
  let counter = digest.readInt32LE(12);
  return () => {
    const next = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + next) | 0;
    return (next >>> 0) / 2 ** 32;
  };
}

/** A whole number from 0 to `count` − 1. */
export const below = (count: number, random: Random): number => Math.floor(random() * count);

export function pick<T>(values: readonly T[], random: Random): T {
  if (values.length === 0) throw new RangeError("There is nothing to pick from");
  return values[below(values.length, random)] as T;
}

export function shuffled<T>(values: readonly T[], random: Random): T[] {
  const result = [...values];
  for (let last = result.length - 1; last > 0; last--) {
    const other = below(last + 1, random);
    [result[last], result[other]] = [result[other] as T, result[last] as T];
  }
  return result;
}

/** At most `count` of the values, in their own order. */
export function sampled<T>(values: readonly T[], count: number, random: Random): T[] {
  const chosen = new Set(shuffled([...values.keys()], random).slice(0, count));
  return values.filter((_, index) => chosen.has(index));
}
