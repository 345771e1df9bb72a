import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { listStudies } from "../../src/index.js";
import { callsIn, parse } from "../support/command-line.js";
import { blocksOf, PAGES, proseOf } from "./pages.js";

const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

it.each(PAGES)("%s has no dead link", (page) => {
  const isDead = ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  expect(linksOf(page).filter(isDead)).toEqual([]);
});

it("lists every page in the README", () => {
  const listed = linksOf("README.md").map(({ file }) => file);
  expect(PAGES.filter((page) => page.startsWith("docs/") && !listed.includes(page))).toEqual([]);
});

it("gives only commands that the program accepts", () => {
  const calls = PAGES.flatMap(blocksOf).flatMap(({ language, code }) => (language === "sh" ? callsIn(code) : []));
  expect(calls).not.toEqual([]);
  for (const args of calls) expect(() => parse(args)).not.toThrow();
});

it("maps the papers to commands that exist, and to every study", () => {
  const cells = [...proseOf("docs/papers.md").matchAll(/^\|[^|]*\|[^|]*\|([^|]*)\|/gm)].map(([, cell]) => cell);
  const calls = cells.flatMap((cell) =>
    [...cell.matchAll(/`(.*?)`/g)].flatMap(([, line]) => callsIn(`mentalize ${line}`)),
  );
  const studies = calls.map(parse).flatMap((command) => (command.name() === "study" ? command.args : []));
  expect(new Set(studies)).toEqual(new Set(listStudies().map(({ name }) => name)));
});
