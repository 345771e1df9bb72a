import fc from "fast-check";
import { expect, it } from "vitest";
import { sentencesOf } from "../../src/problems/sentences.js";

it.each([
  ["1 Ana left.\n2 Ben came. He sat.", ["Ana left.", "Ben came. He sat."], true],
  ["1. Ana left.\r\n\r\n2) Ben came.\r\n", ["Ana left.", "Ben came."], true],
  ["Ana: Where is it? Tell me.\nBen: In the box.", ["Ana: Where is it? Tell me.", "Ben: In the box."], true],
  [
    'Mr. Lee paid 3.50 for it. "Where is it?" asked Dr. Roy.',
    ["Mr. Lee paid 3.50 for it.", '"Where is it?" asked Dr. Roy.'],
    false,
  ],
  [
    "Ana put the ring\nin the box. She gave it to\nBen at noon.",
    ["Ana put the ring in the box.", "She gave it to Ben at noon."],
    false,
  ],
  ["Ana left\nBen came", ["Ana left", "Ben came"], false],
  ["1. Ana is 12. 2. Ben came. He sat.\n3. Cy left.", ["Ana is 12.", "Ben came. He sat.", "Cy left."], true],
  ["1. ana left 2. ben came", ["ana left", "ben came"], true],
  ["1. 小明走了。2. 小红来了。", ["小明走了。", "小红来了。"], true],
  ["The key\n1. Ana left.\n3. Ben came.", ["The key", "1. Ana left.", "3. Ben came."], false],
  ["1 boy came. He was 2. Ben left.", ["1 boy came.", "He was 2.", "Ben left."], false],
  ["Ana counted to 2. Ben came.", ["Ana counted to 2.", "Ben came."], false],
  ["ana left\nben came,\nand sat\nthe key fell", ["ana left", "ben came, and sat", "the key fell"], false],
  ["Ana put the ring\nin the box\nBen came", ["Ana put the ring in the box", "Ben came"], false],
  ["ana put the ring\nin the box.", ["ana put the ring in the box."], false],
  ["3 boys came.\n12 girls left.", ["3 boys came.", "12 girls left."], false],
  ["小明走了。小红来了。", ["小明走了。", "小红来了。"], false],
])("splits %j", (story, sentences, marked) => {
  expect(sentencesOf(story)).toEqual({ sentences, marked });
});

it("loses no word of any prose", () => {
  const word = fc.constantFrom("Ana", "left.", "Mr.", "the", '"No!"', "box,", "\n", "\n\n", "Ben:", "it?", "。");
  const keepsAll = (words) => {
    const story = words.join(" ");
    expect(sentencesOf(story).sentences.join("").replace(/\s/g, "")).toBe(story.replace(/\s/g, ""));
  };
  fc.assert(fc.property(fc.array(word, { maxLength: 30 }), keepsAll), { seed: 7 });
});
