// npm run reader -- train | check [MODEL]. See docs/ledger.md.
import { checkReader, checkRules, FAULTS } from "../dist/tuning/reader/check.js";
import { rebuildReader } from "../dist/tuning/reader/rebuild.js";

async function train() {
  const onStep = ({ step, steps, loss, secondsLeft }) =>
    console.error(`Step ${step} of ${steps}: loss ${loss}, ${Math.ceil(secondsLeft / 60)} min left`);
  console.log(await rebuildReader({ onStep, onNote: console.error }));
}

function printError({ scene, asked, fault, readings = [] }) {
  console.log(`\n${scene.id} (${fault}): ${asked.question}`);
  for (const reading of readings) console.log(`  read: ${reading}`);
  for (const { sentence, reading } of scene.lines) console.log(`  true: ${reading}    # ${sentence}`);
}

async function check(model) {
  const byKind = await checkReader({ model, store: ".mentalize" });
  const all = [...byKind.values()].flat();
  for (const result of all) if (result.fault) printError(result);
  const rowOf = (results) => ({
    questions: results.length,
    right: results.filter(({ fault }) => !fault).length,
    ...Object.fromEntries(FAULTS.map((name) => [name, results.filter(({ fault }) => fault === name).length])),
  });
  console.table(Object.fromEntries([...byKind, ["all", all]].map(([kind, results]) => [kind, rowOf(results)])));
  const rules = await checkRules(model);
  const misread = rules.filter(({ read, truth }) => read !== truth);
  for (const { rules, read, truth } of misread) console.log(`${rules}\n  read: ${read}\n  true: ${truth}`);
  console.log(`Rules: ${rules.length - misread.length} of ${rules.length} read right.`);
}

const [command, model] = process.argv.slice(2);
if (command === "train") await train();
else if (command === "check") await check(model);
else {
  console.error("Give train, or check and perhaps a model.");
  process.exitCode = 2;
}
