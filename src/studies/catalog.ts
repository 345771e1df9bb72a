import { lookUp } from "../base/names.js";
import { blindRating } from "./rchar/blind-rating.js";
import { lengthBias, lengths, scorePerToken } from "./rchar/lengths.js";
import { riskChoice } from "./rchar/risk-choice.js";
import { rounds } from "./rchar/rounds.js";
import { ablations, socialbench } from "./rchar/socialbench.js";
import { mainTable } from "./roletom/main-table.js";
import { simulatorScores } from "./roletom/simulator-scores.js";
import { tokenScaling } from "./roletom/token-scaling.js";
import { dataMixture, splits, trainingCounts, transfer } from "./roletom/tuning.js";
import { standoff } from "./standoff.js";
import type { Study } from "./study.js";

const STUDIES: Readonly<Record<string, Study>> = {
  roletom: mainTable,
  "simulator-scores": simulatorScores,
  "token-scaling": tokenScaling,
  "training-counts": trainingCounts,
  "data-mixture": dataMixture,
  transfer,
  splits,
  socialbench,
  "r-char-ablations": ablations,
  lengths,
  "score-per-token": scorePerToken,
  "length-bias": lengthBias,
  rounds,
  "risk-choice": riskChoice,
  "blind-rating": blindRating,
  standoff,
};

export const studyNamed = (name: string): Study => lookUp("study", name, STUDIES);

export const listStudies = (): { name: string; about: string; covers: string }[] =>
  Object.entries(STUDIES).map(([name, { about, covers }]) => ({ name, about, covers }));
