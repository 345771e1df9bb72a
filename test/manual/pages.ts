import { readdirSync, readFileSync } from "node:fs";

const FENCED = /^```(\w*)\n(.*?)^```$/gms;

export const PAGES = [
  "README.md",
  "reader/README.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

export const textOf = (page) => readFileSync(page, "utf8");

export const blocksOf = (page) => [...textOf(page).matchAll(FENCED)].map(([, language, code]) => ({ language, code }));

export const proseOf = (page) => textOf(page).replace(FENCED, "");
