import fc from "fast-check";
import { expect, it } from "vitest";
import { z } from "zod";
import { patternOf } from "../../../src/models/local/output-pattern.js";
import { after, forcedText, isFinished } from "../../../src/models/local/pattern.js";

const Shape = z.object({
  entries: z.array(z.object({ name: z.string().max(3), rank: z.int().min(9).max(11).nullable() })).max(2),
  size: z.number(),
  kind: z.enum(["a", "ab", 'q"']),
});
const start = patternOf({ kind: "json", schema: Shape.toJSONSchema() });

it("forces a schema's fixed text, up to the first decision", () => {
  expect(forcedText(start)).toBe('{"entries": [');
  expect(forcedText(after(start, '{"entries": [{"name": "Ana'))).toBe('", "rank": ');
  expect(after(start, '{"entries": [{"name": "Anna')).toBeUndefined();
});

it("leads to valid JSON of the schema, whichever allowed characters are written", () => {
  const alphabet = [...'ab"\\nq{}[], -.0129é\n'];
  const endsValid = (picks) => {
    let [text, rest] = ["", start];
    while (!isFinished(rest)) {
      const allowed = alphabet.filter((character) => after(rest, character));
      const next = forcedText(rest) || allowed[picks.next().value % allowed.length];
      [text, rest] = [text + next, after(rest, next)];
    }
    Shape.parse(JSON.parse(text));
  };
  fc.assert(fc.property(fc.infiniteStream(fc.nat()), endsValid), { seed: 7, numRuns: 300 });
});
