// What is released keeps working: a line may join the lists in fixtures/surface/, and none may leave.
// After adding an export, a flag or a route: npx vitest run test/surface.test.ts --update
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import * as library from "../src/index.js";
import { pages } from "../src/server/routes/pages.js";
import { serving } from "./server/support.js";
import { allCommands, pathOf } from "./support/command-line.js";

async function holds(name, lines) {
  const file = `fixtures/surface/${name}.txt`;
  const released = readFileSync(new URL(file, import.meta.url), "utf8").match(/.+/g);
  // Checked first, so that --update cannot drop a line.
  const gone = released.filter((line) => !lines.includes(line));
  expect(gone, "released, and now gone").toEqual([]);
  await expect(`${lines.toSorted().join("\n")}\n`).toMatchFileSnapshot(file);
}

it("holds the library's exports", async () => {
  const types = [...readFileSync("src/index.ts", "utf8").matchAll(/^export (type )?\{([^}]*)\}/gm)].flatMap(
    ([, allTypes, names]) => (allTypes ? names.match(/\w+/g) : (names.match(/(?<=\btype )\w+/g) ?? [])),
  );
  await holds("exports", [...Object.keys(library), ...types.map((name) => `type ${name}`)]);
});

it("holds the commands, their arguments and their flags", async () => {
  const lines = allCommands().flatMap((command) =>
    [
      command.usage().replace(/\[options\] ?/, ""),
      ...command.options.flatMap(
        ({ flags, long, argChoices }) => argChoices?.map((choice) => `${long} ${choice}`) ?? flags,
      ),
    ].map((words) => `${pathOf(command)} ${words}`.trim()),
  );
  await holds("commands", lines);
});

it("holds the HTTP routes, their parameters and the fields of their bodies", async () => {
  const { paths } = (await (await serving()).call("/openapi.json")).json;
  const lines = Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([method, { parameters, requestBody }]) => {
      const body = requestBody?.content["application/json"].schema ?? {};
      const fields = new Set(
        (body.anyOf ?? body.oneOf ?? [body]).flatMap(({ properties = {} }) => Object.keys(properties)),
      );
      return [
        "",
        ...parameters.filter((parameter) => parameter.in === "query").map(({ name }) => ` ?${name}`),
        ...[...fields].map((name) => ` .${name}`),
      ].map((part) => `${path} ${method.toUpperCase()}${part}`);
    }),
  );
  await holds("routes", [...lines, ...pages.map(({ method, path }) => `${path} ${method}`)]);
});
