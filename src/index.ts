// Every export is a promise to users.

export type { Tensor } from "./autodiff/tape.js";
export type { Toolbox } from "./autodiff/toolbox.js";
export { InputError, MentalizeError } from "./base/errors.js";
export { beliefOf, type Query } from "./beliefs/engine.js";
export type { Change, Claim, Entry, Exit, Holder, StoryEvent } from "./beliefs/events.js";
export { type Trace, type TraceCell, traceOf } from "./beliefs/trace.js";
export type { Benchmark, Scorer } from "./benchmarks/benchmark.js";
export { loadBenchmark, type Selection } from "./benchmarks/catalog.js";
export { generateStories, type StoryOptions } from "./benchmarks/stories/stories.js";
export { type AskOptions, ask } from "./evaluation/ask.js";
export {
  type ComparedCell,
  type CompareOptions,
  type Comparison,
  compare,
  type Difference,
} from "./evaluation/compare.js";
export { formatComparison } from "./evaluation/comparison-formats.js";
export { type EstimatedCell, estimate } from "./evaluation/estimate.js";
export { type Evaluation, evaluate } from "./evaluation/evaluate.js";
export { type RunListing, storedRuns } from "./evaluation/listing.js";
export type { EvalOptions } from "./evaluation/plan.js";
export type { Cell, Report } from "./evaluation/report.js";
export { type ItemDetail, type ResultRow, readItem, readReport, readResults } from "./evaluation/stored.js";
export { methods } from "./methods/catalog.js";
export type { Method } from "./methods/method.js";
export { askAnswer, askJson, askText } from "./models/ask.js";
export { CallFailed, ModelUnusable, Unparsed } from "./models/faults.js";
export type { Message, Model, OpenModel, Output, Reply, Request } from "./models/model.js";
export { type ModelOptions, type OwnModel, openModel } from "./models/open.js";
export type { Answer, Item, Problem, Tags } from "./problems/problem.js";
export type { Batch, Logits, Network } from "./standoff/network.js";
export { type RulesOptions, type RulesReport, standoffRules } from "./standoff/rules.js";
export { type TrainOptions, type TrainReport, type TrainResult, trainStandoff } from "./standoff/train.js";
export type { TuningPlan, TuningStep } from "./tuning/runner.js";
export { type TuningOptions, type TuningReport, trainAdapter } from "./tuning/train.js";
