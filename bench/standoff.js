// Standoff's training beside its baselines. Usage: [PYTHON=a/python/with/torch] node bench/standoff.js [PART]...
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { range } from "../dist/base/lists.js";
import { lookUp } from "../dist/base/names.js";
import { pick, seeded } from "../dist/base/random.js";
import { hardcoded } from "../dist/standoff/hardcoded.js";
import { Learner } from "../dist/standoff/learner.js";
import { FEATURES, forEachTarget, labelsOf, writeFeatures } from "../dist/standoff/network.js";
import { transformer } from "../dist/standoff/networks/transformer.js";
import { trialsIn } from "../dist/standoff/splits.js";
import { median, pathOf } from "./support.js";

const PYTHON = process.env.PYTHON ?? "python3";
const PAPER_STEP = { batchSize: 1024, rate: 0.001 };
const pool = trialsIn("train");

const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

function milliseconds(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function report(text, met) {
  console.log(`${text}${met === undefined ? "" : met ? ": met" : ": MISSED"}`);
  if (met === false) process.exitCode = 1;
}

function someTrials(count) {
  const random = seeded("bench");
  return range(count).map(() => pick(pool, random));
}

/** Trains the stock model on the trials, from the learner's weights. */
function inPyTorch(learner, trials, settings) {
  const features = new Float32Array(trials.length * 5 * FEATURES);
  for (const [index, { steps, present }] of trials.entries()) {
    for (const [time, step] of steps.entries()) writeFeatures(features, 5 * index + time, step, present);
  }
  const request = {
    weights: Object.fromEntries([...learner.parameters.tensors].map(([name, tensor]) => [name, [...tensor.read()]])),
    features: [...features],
    labels: forEachTarget((target) => trials.map((trial) => labelsOf(hardcoded(trial))[target])),
    threads: 1,
    ...settings,
  };
  const options = { input: JSON.stringify(request), maxBuffer: 2 ** 28 };
  return JSON.parse(execFileSync(PYTHON, [pathOf("standoff_baseline.py")], options));
}

const withPyTorch = (part) => () =>
  spawnSync(PYTHON, ["-c", "import torch"]).status === 0 ? part() : report("skipped: set PYTHON to one that has torch");

/** Without dropout, the two must be the same network with the same optimizer. */
function agreement() {
  const learner = new Learner(transformer({ dropout: 0 }), 0);
  const { parameters } = learner;
  const trials = someTrials(300);
  const theirs = inPyTorch(learner, trials, { dropout: 0, steps: 10 });
  const gradientGaps = [];
  const lossGaps = theirs.losses.map((theirLoss, step) => {
    const loss = learner.addGradient(trials, seeded(0));
    for (const [name, { gradient, size }] of step === 0 ? parameters.tensors : []) {
      if (name.endsWith("key.bias")) continue; // its true gradient is 0, so only rounding is left to compare
      const expected = theirs.gradients[name];
      const gaps = parameters.tape.memory.floats(gradient, size).map((value, index) => value - expected[index]);
      gradientGaps.push(largest(gaps) / largest(expected));
    }
    parameters.descend(step + 1, PAPER_STEP.rate);
    return loss / theirLoss - 1;
  });
  const [gradient, loss] = [largest(gradientGaps), largest(lossGaps)];
  const errors = `gradients ${gradient.toExponential(0)}, losses over 10 steps ${loss.toExponential(0)}`;
  report(
    `worst relative error against PyTorch ${theirs.version}: ${errors}; target 1e-4`,
    gradient < 1e-4 && loss < 1e-4,
  );
}

/** The sides take turns, so that a change in the machine's load falls on both. */
function step() {
  const [shared, apart] = [true, false].map((sharePrefixes) => new Learner(transformer({ sharePrefixes }), 0));
  const times = { stock: [], stockOnTwo: [], shared: [], apart: [] };
  const warm = (all) => all.slice(4);
  const ours = (learner, round) =>
    warm(range(10).map((index) => milliseconds(() => learner.learn(10 * round + index + 1, pool, PAPER_STEP))));
  const stock = (threads) => warm(inPyTorch(shared, someTrials(1024), { dropout: 0.1, steps: 10, threads }).times);
  for (const round of range(3)) {
    times.stock.push(...stock(1));
    times.shared.push(...ours(shared, round));
    times.apart.push(...ours(apart, round));
    times.stockOnTwo.push(...stock(2));
  }
  const ratio = (side) => median(times[side]) / median(times.stock);
  const cost = (side) => `${median(times[side]).toFixed(0)} ms, ratio ${ratio(side).toFixed(2)}`;
  report(`a step at batch 1,024, stock PyTorch model, 1 thread: ${cost("stock")}`);
  report(`  the same on 2 threads: ${cost("stockOnTwo")}`);
  report(`  mentalize, 1 thread, --no-share-prefixes: ${cost("apart")}`);
  report(`  mentalize, 1 thread: ${cost("shared")}; target 0.6`, ratio("shared") <= 0.6);
}

function secondsToTrain(...flags) {
  const store = mkdtempSync(join(tmpdir(), "standoff-bench-"));
  try {
    const command = [pathOf("../dist/cli.js"), "standoff", "train", "--store", store, ...flags];
    return milliseconds(() => execFileSync(process.execPath, command, { stdio: "pipe" })) / 1000;
  } finally {
    rmSync(store, { recursive: true });
  }
}

function cores() {
  const flags = ["--network", "transformer", "--seeds", "4", "--batches", "500"];
  const [one, two] = ["1", "2"].map((threads) => secondsToTrain(...flags, "--threads", threads));
  const times = `${one.toFixed(1)} s on 1 core, ${two.toFixed(1)} s on 2`;
  report(`4 seeds of 500 batches: ${times}, ${(one / two).toFixed(2)} times as fast; target 1.7`, one / two >= 1.7);
}

function memory() {
  const learner = new Learner(transformer(), 0);
  const resident = range(300).map((index) => {
    learner.learn(index + 1, pool, PAPER_STEP);
    return process.memoryUsage.rss() / 2 ** 20;
  });
  const [early, late] = [largest(resident.slice(50, 100)), largest(resident.slice(250))];
  const sizes = `${early.toFixed(0)} MiB by step 100, ${late.toFixed(0)} MiB by step 300`;
  report(
    `resident memory at batch 1,024: ${sizes}, ratio ${(late / early).toFixed(2)}; target 1.1`,
    late / early <= 1.1,
  );
}

function whole() {
  const seconds = secondsToTrain("--threads", "2");
  report(`the default standoff train on 2 cores: ${seconds.toFixed(0)} s; target 240`, seconds < 240);
}

const PARTS = { memory, agreement: withPyTorch(agreement), step: withPyTorch(step), cores, default: whole };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const parts = names.map((name) => lookUp("part", name, PARTS));
report(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
for (const part of parts) part();
