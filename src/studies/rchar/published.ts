import { printed } from "../study.js";

const COLUMNS = "system | Style | Know. | Situ. | Emo. | Mem. short | Mem. long | Pos. | Neu. | Neg. | Avg";

export const TABLE_2 = printed(
  "Tables 2 and 3: SocialBench in %",
  `${COLUMNS}
  GPT-4o-mini | 84.30 | 92.05 | 34.54 | 47.76 | 81.55 | 80.86 | 92.83 | 84.10 | 82.64 | 75.63
  Qwen2.5-32B | 84.84 | 95.76 | 35.75 | 46.36 | 73.16 | 38.75 | 88.57 | 79.14 | 63.04 | 67.26
  Qwen2.5-7B | 70.76 | 82.10 | 57.14 | 29.24 | 66.12 | 34.64 | 76.19 | 67.56 | 58.49 | 60.25
  7B, CoT | 71.11 | 82.14 | 58.96 | 26.12 | 62.49 | 31.69 | 78.07 | 67.04 | 56.79 | 59.38
  7B, Tree of Thought | 55.87 | 78.13 | 52.40 | 37.20 | 47.96 | 37.81 | 57.35 | 51.89 | 33.92 | 50.28
  7B, Self-Correction | 63.26 | 79.20 | 47.40 | 38.54 | 72.46 | 42.95 | 69.06 | 55.97 | 48.55 | 57.49
  DeepSeek-R1-7B | 59.58 | 76.03 | 39.51 | 35.85 | 37.12 | 21.58 | 70.38 | 57.73 | 47.03 | 49.42
  R-CHAR | 69.97 | 86.36 | 57.93 | 30.63 | 62.51 | 68.59 | 83.90 | 63.25 | 53.48 | 64.07`,
);

export const OTHER_AVERAGES =
  "Other averages: GPT-4o-mini CoT 75.14, Qwen2.5-32B CoT 69.24, DeepSeek-R1-32B 68.41, CoSER 39.43, ChatHaruhi 32.98, RoleLLM replica 23.72, CharacterGLM 20.15, CharacterLLM 10.46. CoSER's and CharacterLLM's own rows average 36.09 and 9.36.";

export const TABLE_10 = printed(
  "Tables 7 and 10: the ablations, in %. There the full model's Avg is 64.06",
  `${COLUMNS}
  R-CHAR | 69.97 | 86.36 | 57.93 | 30.63 | 62.51 | 68.59 | 83.90 | 63.25 | 53.48 | 64.07
  No HS | 67.22 | 83.22 | 60.51 | 36.54 | 60.46 | 64.80 | 77.35 | 61.59 | 53.24 | 62.77
  No AE | 68.65 | 84.96 | 59.82 | 35.26 | 61.13 | 65.23 | 75.60 | 63.96 | 53.80 | 63.16
  No TGR | 65.24 | 83.26 | 62.17 | 32.56 | 61.63 | 42.78 | 74.12 | 67.96 | 58.77 | 60.94`,
);

export const TABLE_4 = printed(
  "Table 4: blind rating from 1 to 5, by 20 people on 100 scenarios (Fleiss' kappa 0.76)",
  `system | consistency | plausibility | engagement | reasoning depth | mean
  base | 3.21 | 3.45 | 3.38 | 2.95 | 3.25
  CoSER | 3.85 | 4.02 | 3.91 | 3.45 | 3.81
  R-CHAR | 4.12 | 4.25 | 3.87 | 4.21 | 4.12`,
);

export const TABLE_5 = printed(
  "Table 5: score per 1,000 output tokens, by output tokens",
  `system | 0–100 | 101–200 | 201–300 | 301+
  base | 15.52 | 5.06 | 2.09 | 0.56
  R1-7B | 10.27 | 3.24 | 1.69 | 0.92
  R-CHAR | 16.05 | 4.41 | 2.58 | 1.49`,
);

export const TABLE_6 = printed(
  "Table 6: mean score in %, by seconds",
  `system | 0–1 | 1–2 | 2–3 | 3+
  base | 58.45 | 60.20 | 66.05 | 49.50
  R1-7B | 47.76 | 57.91 | 46.26 | 49.68
  R-CHAR | 69.72 | 64.60 | 62.13 | 55.63`,
);
