import { Unparsed } from "../models/faults.js";

/** Undefined where the model's reply was unusable. A failed call still fails. */
export const unlessUnparsed = <T>(asking: Promise<T>): Promise<T | undefined> =>
  asking.catch((error) => {
    if (error instanceof Unparsed) return undefined;
    throw error;
  });
