import { SingleBar } from "cli-progress";

export interface ProgressBar {
  /** `free` counts the steps that took no time, such as resumed ones; they are left out of the estimate. */
  update(done: number, total: number, free?: number): void;
  /** Shows a sign of life within a long step. */
  detail(text: string): void;
  stop(): void;
}

const duration = (seconds: number): string =>
  seconds < 90
    ? `${Math.ceil(seconds)} s`
    : seconds < 5400
      ? `${Math.round(seconds / 60)} min`
      : `${(seconds / 3600).toFixed(1)} h`;

/** A bar with the time left, on standard error. In a pipe it writes a line every ten seconds. */
export function progressBar(label: string, unit: string): ProgressBar {
  const bar = new SingleBar({
    format: `${label} {bar} {value}/{total} ${unit}{detail}{left}`,
    barsize: 24,
    barCompleteChar: "#",
    barIncompleteChar: ".",
    clearOnComplete: true,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
    linewrap: true,
  });
  let start: number | undefined;
  return {
    update(done, total, free = 0) {
      if (start === undefined) bar.start(total, done, { left: "", detail: "" });
      start ??= Date.now();
      const secondsEach = (Date.now() - start) / 1000 / (done - free);
      bar.setTotal(total);
      bar.update(done, { left: done > free && done < total ? `, ${duration(secondsEach * (total - done))} left` : "" });
    },
    detail: (text) => bar.update({ detail: `, ${text}` }),
    stop: () => bar.stop(),
  };
}
