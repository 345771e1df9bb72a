import type { Command } from "commander";
import type { EvalOptions } from "../evaluation/plan.js";
import { interruptSignal } from "./interrupt.js";
import { preparationBars, withModelSettings } from "./model-options.js";
import {
  amount,
  commaList,
  examples,
  jsonOption,
  limitOption,
  repeated,
  seedOption,
  storeOption,
  whereOption,
  wholeNumber,
} from "./options.js";
import { note, print, printJson } from "./output.js";

type Flags = EvalOptions & { model?: string[]; method?: string[]; dryRun?: boolean; json?: boolean };

async function dryRun(options: EvalOptions, json?: boolean): Promise<void> {
  const [{ estimate }, { estimateText }] = await Promise.all([
    import("../evaluation/estimate.js"),
    import("./views/estimate.js"),
  ]);
  const { cells } = await estimate(options);
  if (json) printJson({ dryRun: true, cells });
  else print(estimateText(cells));
}

async function run(options: EvalOptions, json?: boolean): Promise<void> {
  const [{ evaluate }, { printReport }, { progressBar }] = await Promise.all([
    import("../evaluation/evaluate.js"),
    import("./views/report.js"),
    import("./progress.js"),
  ]);
  // On a machine with much memory, V8 lets garbage grow to several times what a large run holds.
  (await import("node:v8")).setFlagsFromString("--heap-growing-percent=30");
  const signal = interruptSignal("interrupted");
  const preparing = await preparationBars();
  const bar = progressBar("Evaluating", "results");
  const evaluation = await evaluate({
    ...options,
    signal,
    onPrepare: preparing.onPrepare,
    onProgress({ run: id, done, total, resumed, replayed }) {
      if (done === resumed && resumed > 0) note(`Run ${id} has ${resumed} of its ${total} results already.`);
      if (resumed < total) bar.update(done, total, resumed + replayed);
    },
  }).finally(() => {
    preparing.stop();
    bar.stop();
  });
  printReport(evaluation, json);
  if (evaluation.complete) return;
  if (evaluation.stopped) note(signal.aborted ? "Interrupted." : `error: ${evaluation.stopped}`);
  note(
    `The run is incomplete. All that is done is kept: the same command${options.fresh ? ", without --fresh," : ""} resumes it.`,
  );
  process.exitCode = signal.aborted ? 130 : 1;
}

export function addEval(program: Command): void {
  const command = program
    .command("eval")
    .description("Run models and methods on benchmarks, or resume such a run")
    .argument("[benchmarks...]", "names, files of items, or modules (default: stories)")
    .option(
      "--model <model>",
      "such as local:FILE.gguf or openai:NAME; repeatable (default: the embedded one)",
      repeated,
    )
    .option(
      "--method <a,b>",
      "zero-shot (default), cot, simtom, perceptom, roletom, its ablations, or ./mine.js",
      commaList,
    )
    .addOption(limitOption())
    .addOption(whereOption())
    .option("--repeats <n>", "ask each item this many times", wholeNumber(1, 1000))
    .addOption(seedOption("the sample, the order of choices and decoding"))
    .option("--concurrency <n>", "the most calls in flight (default: 16)", wholeNumber(1, 10_000))
    .option("--max-calls <n>", "stop after paying for this many calls", wholeNumber(0))
    .option("--max-cost <amount>", "stop before spending more; needs prices", amount)
    .option("--dry-run", "estimate calls, tokens and cost, and call nothing")
    .option("--fresh", "start a new run that replays no earlier call");
  withModelSettings(command)
    .addOption(storeOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples(
        "eval tomi bigtom --method zero-shot,roletom --limit 50",
        "eval mine.csv --model compatible:qwen@http://localhost:8000/v1",
      ),
    )
    .action((benchmarks: string[], { model, method, dryRun: dry, json, ...flags }: Flags) => {
      const options = {
        ...flags,
        benchmarks: benchmarks.length > 0 ? benchmarks : undefined,
        models: model,
        methods: method,
        onNote: note,
      };
      return (dry ? dryRun : run)(options, json);
    });
}
