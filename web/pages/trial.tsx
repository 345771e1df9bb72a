import { useEffect, useState } from "preact/hooks";
import { range } from "../../src/base/lists.js";
import type { TrialRecord } from "../../src/standoff/records.js";
import { BOXES, NONE, NOWHERE, type Places, STEPS, type Step, TREATS } from "../../src/standoff/trials.js";
import { useApi } from "../lib/api.js";
import { classes } from "../lib/format.js";
import { useKeys } from "../lib/keys.js";
import { adjust, go, href, type Place, withQuery } from "../lib/location.js";
import { Card } from "../parts/basics.js";
import { Loaded, Select } from "../parts/controls.js";
import { RulesHeading } from "./rules.js";

const STEP_MS = 1400;
const LAST = STEPS - 1;
const KNOWLEDGE = [
  ["I", "informed"],
  ["U", "uninformed"],
  ["M", "misinformed"],
  ["G", "right by luck"],
] as const;

function eventText({ shown, vision }: Step, present: boolean): string {
  const moves = TREATS.filter((treat) => shown[treat] !== NONE).map(
    (treat) => `The ${treat} treat goes to box ${shown[treat]}.`,
  );
  if (moves.length === 0) return "Nothing happens.";
  return [...moves, present && (vision ? "The opponent sees it." : "The curtain hides it from the opponent.")]
    .filter(Boolean)
    .join(" ");
}

const Boxes = ({
  name,
  places,
  truth = places,
  taken,
}: {
  name: string;
  places: Places;
  truth?: Places;
  taken?: number;
}) => (
  <div class="boxes">
    <b>{name}</b>
    {range(BOXES).map((box) => (
      <div class={classes("box", box === taken && "taken")} title={box === taken ? `It takes box ${box}` : undefined}>
        <small>{box === taken ? "takes" : box}</small>
        {TREATS.map(
          (treat) =>
            places[treat] === box && (
              <i
                class={classes("treat", treat, truth[treat] !== box && "false")}
                role="img"
                aria-label={`${name}: ${treat} treat in box ${box}`}
              />
            ),
        )}
      </div>
    ))}
  </div>
);

function Player({ trial, step }: { trial: TrialRecord; step: number }) {
  const [isPlaying, setPlaying] = useState(false);
  const show = (at: number) => adjust({ step: Math.max(0, Math.min(LAST, at)) });
  useEffect(() => {
    if (step === LAST) setPlaying(false);
  }, [step]);
  useEffect(() => {
    const timer = isPlaying ? setTimeout(() => show(step + 1), STEP_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, step]);
  useKeys({ ArrowRight: () => show(step + 1), ArrowLeft: () => show(step - 1) });
  const play = () => {
    if (step === LAST) show(0);
    setPlaying(!isPlaying);
  };
  const { present, steps, myBelief, opponentBelief } = trial;
  // The player sees every step, so its belief is where the treats are.
  const truth = myBelief[step] ?? NOWHERE;
  const isOpen = steps[step]?.vision;
  return (
    <div class="beside">
      <Card
        title={
          <>
            Trial <code>{trial.key}</code>
          </>
        }
        tools={
          <button type="button" class="primary" onClick={play}>
            {isPlaying ? "Pause" : "Play"}
          </button>
        }
        note={`It is in the ${trial.split} split. The arrow keys step through it.`}
      >
        <div>
          {steps.map((one, at) => (
            <button
              type="button"
              class="trial-step"
              aria-current={at === step ? "step" : undefined}
              onClick={() => show(at)}
            >
              <b>{at}</b>
              {eventText(one, present)}
            </button>
          ))}
        </div>
      </Card>
      <Card title={`After step ${step}`}>
        {present ? (
          <Boxes
            name="The opponent believes"
            places={opponentBelief[step] ?? NOWHERE}
            truth={truth}
            taken={step === LAST ? trial.opponentDecision[LAST] : undefined}
          />
        ) : (
          <p class="note">There is no opponent.</p>
        )}
        <div class={classes("curtain", !isOpen && "unseen")}>The curtain is {isOpen ? "open" : "closed"}</div>
        <Boxes name="Reality" places={truth} />
        <Boxes name="The player believes" places={truth} taken={step === LAST ? trial.myDecision : undefined} />
        <ul class="legend">
          <li>
            <i class="treat large" />
            large treat
          </li>
          <li>
            <i class="treat small" />
            small treat
          </li>
          <li>
            <i class="treat false" />a false belief
          </li>
        </ul>
      </Card>
    </div>
  );
}

export function TrialPage({ query: { key, state = "MI", seed = "0", step } }: Pick<Place, "query">) {
  const trial = useApi<TrialRecord>(withQuery("/api/standoff/trial", { key, state, seed }));
  const choose = (at: number) => (letter: string) =>
    go(href("/rules/trial", { state: at === 0 ? letter + state[1] : state[0] + letter }));
  return (
    <>
      <RulesHeading isTrial />
      <div class="tools">
        {TREATS.map((treat, at) => (
          <Select
            label={`On the ${treat} treat, the opponent ends`}
            value={(trial.data?.state ?? state)[at]}
            options={KNOWLEDGE}
            onChoose={choose(at)}
          />
        ))}
        <a class="button" href={href("/rules/trial", { state, seed: Number(seed) + 1 })}>
          Another trial
        </a>
      </div>
      <Loaded from={trial}>
        {(data) => <Player key={data.key} trial={data} step={range(STEPS).find((at) => String(at) === step) ?? 0} />}
      </Loaded>
    </>
  );
}
