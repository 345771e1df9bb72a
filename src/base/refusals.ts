import { InputError } from "./errors.js";

/** A name that nothing has. */
export class NotFound extends InputError {
  override name = "NotFound";
}

/** A request that cannot be met until other work has ended. */
export class Busy extends InputError {
  override name = "Busy";
}

/** Does a look-up, whose bad input can only mean that there is no such thing. */
export function found<T>(lookUp: () => T): T {
  try {
    return lookUp();
  } catch (cause) {
    throw cause instanceof InputError ? new NotFound({ problem: cause.message, cause }) : cause;
  }
}
