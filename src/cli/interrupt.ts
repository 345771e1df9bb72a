import { MentalizeError } from "../base/errors.js";

export class Interrupted extends MentalizeError {
  override readonly exitCode = 130;
}

/** Aborts at the first Ctrl-C or SIGTERM, so that work can stop cleanly. A second one ends the process at once. */
export function interruptSignal(message: string): AbortSignal {
  const controller = new AbortController();
  const interrupt = () => (controller.signal.aborted ? process.exit(130) : controller.abort(new Interrupted(message)));
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  return controller.signal;
}
