import { join } from "node:path";
import { checked } from "../base/shape.js";
import { VERSION } from "../base/version.js";
import { studyNamed } from "./catalog.js";
import { DryLab, type EstimatedStep } from "./lab/dry.js";
import { idOf } from "./lab/lab.js";
import { Counts, type StudyOptions } from "./lab/options.js";
import { WorkingLab } from "./lab/working.js";
import { verdictsOf } from "./report/verdicts.js";
import { claimFolder, type StudyReport, writeReport } from "./report/write.js";

const RECORDED = [
  ...["limit", "repeats", "temperature", "maxTokens", "reasoning", "personaLimit", "depth", "samples"],
  ...["threshold", "replyTokens", "epochs", "maxSteps", "topLayers", "batchTokens", "paper"],
] as (keyof StudyOptions)[];

function settingsOf({ options, seed }: WorkingLab): Record<string, unknown> {
  const { models, base, teacher, judge, tuned } = options;
  const named = Object.entries({ base, teacher, judge, tuned }).map(([role, model]) => [role, model && idOf(model)]);
  const given = [["models", models?.map(idOf)], ...named, ...RECORDED.map((name) => [name, options[name]])];
  return { version: VERSION, seed, ...Object.fromEntries(given.filter(([, value]) => value !== undefined)) };
}

/**
 * Runs one of the papers' experiments, or resumes it, and writes its report.
 * @example const { claims } = await runStudy("token-scaling", { models: ["openai:gpt-4o-mini"], limit: 100 })
 */
export async function runStudy(name: string, options: StudyOptions = {}): Promise<StudyReport> {
  const { gather, report: findingsOf, ...declared } = studyNamed(name);
  checked(Counts, options);
  const lab = new WorkingLab(options);
  const { out = join(lab.store, "studies", name) } = options;
  await claimFolder(out);
  const findings = findingsOf(await gather(lab));
  const report = {
    ...{ study: name, ...declared, out, settings: settingsOf(lab) },
    ...{ claims: verdictsOf(findings.claims), tables: findings.tables },
    ...{ warnings: [...lab.warnings], steps: lab.steps, paid: lab.paid },
  };
  await writeReport(report, findings);
  return report;
}

/** What `runStudy` would pay with the same options. It calls no model, and stores nothing. */
export async function estimateStudy(
  name: string,
  options: StudyOptions = {},
): Promise<{ steps: EstimatedStep[]; warnings: string[] }> {
  checked(Counts, options);
  const lab = new DryLab(options);
  await studyNamed(name).gather(lab);
  return { steps: lab.steps, warnings: [...lab.warnings] };
}
