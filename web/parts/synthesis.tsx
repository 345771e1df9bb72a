import { range } from "../../src/base/lists.js";
import type { SynthesisReport } from "../../src/characters/synthesis/report.js";
import type { TrajectoryRow } from "../../src/characters/synthesis/stored.js";
import {
  bestOf,
  bestScores,
  type Candidate,
  type Round,
  type Trajectory,
} from "../../src/characters/synthesis/trajectory.js";
import { counted, fixed, whole } from "../lib/format.js";
import { Badge, Card, Facts, Failure, Fold, Table, Warnings } from "./basics.js";
import { Chart, hue, Legend } from "./chart.js";

type Curves = Record<string, readonly (number | undefined)[] | undefined>;

function ScoreCurves({ curves }: { curves: Curves }) {
  const drawn = Object.entries(curves).flatMap(([name, scores]) => (scores ? { name, scores } : []));
  const rounds = Math.max(...drawn.map(({ scores }) => scores.length));
  const x = {
    title: "Round",
    low: -0.3,
    high: rounds - 0.7,
    ticks: range(rounds).map((at) => ({ at, name: String(at + 1) })),
  };
  const y = { title: "Score", low: 0, high: 1, ticks: range(5).map((at) => ({ at: at / 4, name: fixed(at / 4) })) };
  return (
    <figure>
      <Chart x={x} y={y}>
        {(toX, toY) =>
          drawn.map(({ scores }, series) => {
            const points = scores.flatMap((score, at) =>
              score === undefined ? [] : { x: toX(at), y: toY(score), score },
            );
            return (
              <g class={`series ${hue(series)}`}>
                <polyline points={points.map((point) => `${point.x},${point.y}`).join(" ")} />
                {points.map((point) => (
                  <>
                    <circle cx={point.x} cy={point.y} r="4" />
                    <text x={point.x} y={point.y + (series === 0 && point.score < 0.95 ? -9 : 18)} text-anchor="middle">
                      {fixed(point.score)}
                    </text>
                  </>
                ))}
              </g>
            );
          })
        }
      </Chart>
      <Legend names={drawn.map(({ name }) => name)} />
    </figure>
  );
}

export const SynthesisFigures = ({ report }: { report: SynthesisReport }) => (
  <>
    <Warnings of={report.warnings} />
    <Card
      title="Scores by round"
      note={
        report.scores
          ? `The mean of each round's best score, over ${counted(report.scores.trajectories, "trajectory", "trajectories")}. Choosing by a score inflates it.`
          : "No trajectory has a score in every round."
      }
    >
      <div class="figures">
        {report.scores && (
          <ScoreCurves
            curves={{
              "with guidance": report.scores.guided.byRound,
              "control, with none": report.scores.control?.byRound,
            }}
          />
        )}
        <Facts
          layout="stats"
          of={{
            Kept: whole(report.kept),
            Dropped: whole(report.dropped),
            Unparsed: whole(report.unparsed),
            Errors: whole(report.errors),
            Rewritten: whole(report.rewritten),
            Calls: whole(report.calls),
          }}
        />
      </div>
    </Card>
  </>
);

function Take({ thinking, answer, guided = [] }: Pick<Candidate, "thinking" | "answer"> & Partial<Candidate>) {
  const cuts = [0, ...guided.flat(), thinking.length];
  const pieces = cuts.slice(1).map((end, at) => thinking.slice(cuts[at], end));
  return (
    <Facts
      layout="passages"
      of={{ Thinking: pieces.map((piece, at) => (at % 2 ? <mark>{piece}</mark> : piece)), Answer: <b>{answer}</b> }}
    />
  );
}

const RoundView = ({ round, number, best }: { round: Round; number: number; best?: Candidate }) => (
  <div>
    <h3>
      Round {number} {round.guidance && <mark>{round.guidance}</mark>}
    </h3>
    {round.candidates.map((candidate) => (
      <Fold
        title={
          <>
            <b>{fixed(candidate.critique?.score)}</b>
            <span class="preview">{candidate.answer}</span>
            {candidate.sample === best?.sample && <span class="badge good">best</span>}
          </>
        }
      >
        <Take {...candidate} />
        <Facts layout="passages" of={{ Flaws: candidate.critique?.flaws }} />
      </Fold>
    ))}
  </div>
);

function Scores({ trajectory: { rounds, control, criteria } }: { trajectory: Trajectory }) {
  const winners = rounds.map((round) => bestOf([round])?.critique);
  if (!winners.some(Boolean)) return null;
  return (
    <Card
      title="Scores by round"
      note="Of each round's best take. Criteria are scored from 1 to 5, and their mean is scaled to run from 0 to 1."
    >
      <ScoreCurves
        curves={{ "with guidance": bestScores(rounds), "control, with none": control && bestScores(control.rounds) }}
      />
      <Table head={["Criterion", ...rounds.map((_, at) => `>${at + 1}`)]}>
        {criteria.map(({ name, level, weak, strong }, at) => (
          <tr>
            <td title={`1: ${weak}\n5: ${strong}`}>
              {name} <small>{level}</small>
            </td>
            {winners.map((critique) => (
              <td class="number">{critique?.scores[at] ?? "–"}</td>
            ))}
          </tr>
        ))}
      </Table>
    </Card>
  );
}

export function TrajectoryView({ row }: { row: TrajectoryRow }) {
  if (row.status === "error") return <Failure message={row.cause} />;
  const { situation, best, final, rounds, faults } = row;
  return (
    <div class="beside">
      <div class="stack">
        <Card title="Situation">
          <Facts
            layout="passages"
            of={{ Character: situation?.character, Scenario: situation?.scenario, Instruction: situation?.instruction }}
          />
        </Card>
        <Scores trajectory={row} />
      </div>
      <div class="stack">
        <Warnings of={faults.map(({ step, cause }) => `The ${step} step got an unusable reply: ${cause}`)} />
        {best && (
          <Card
            title="The best take"
            tools={<Badge of={row.status} />}
            note={
              best.guided.length > 0 && (
                <>
                  <mark>Marked</mark> thoughts are the teacher's guidance.
                </>
              )
            }
          >
            <Take {...best} />
          </Card>
        )}
        {final?.rewritten && (
          <Card title="Rewritten for training">
            <Take {...final} />
          </Card>
        )}
        {rounds.length > 0 && (
          <Card title="Every take">
            {rounds.map((round, at) => (
              <RoundView round={round} number={at + 1} best={best} />
            ))}
          </Card>
        )}
      </div>
    </div>
  );
}
