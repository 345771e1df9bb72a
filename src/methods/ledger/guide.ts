import { assistant, type Message, user } from "../../models/model.js";

const NOTATION = `You keep a ledger of who learns what in a story. You only read: a program works out the beliefs.

For numbered sentences, reply with JSON that gives each number its events in order, joined by "; ", or "-" for none. Description, feelings, likes and plans are "-".
Ana, Ben enters kitchen : they come into a named place, or are said to be there
Ana enters : she comes, or comes back, to where the action is
Ana leaves : she goes off, or stops attending
Ana hides : she watches what follows in secret
Ana: ring = vase : she makes this so, or sees that it is; all who are there see it
ring = vase : it is so, or comes to be so, by nobody's hand. Add (open) if anyone coming in would see it
Ben tells Ana: ring = box : a claim, true or not. "tells all" is to everyone there
Ana believes: tin = tea : from a label, a look or an assumption
Ana doubts, Ana trusts : how she takes the last claim
Ana sees ring, Ana misses ring : whether she witnessed its last change
Ana finds ring : she learns its value afterwards
Ana spies ring : she saw the change, and the others do not know
Ana overlooks ring : she missed it, though the others think that she saw it
Ana acts : what she does shows whether she noticed, which the story has not said
Resolve pronouns. A fact is a thing's place, contents, state or time, named by the thing. Keep every name the same.

For a question, reply with whose belief it asks for, outermost first, or "real"; then one of the facts, or "-" if none settles it. Add (first) for the start, or (acts) for what someone will do or feel. For yes or no, add (same) if yes means that it is as it first was, (changed) if that it is not, (knows) if that they know the truth of it, or else (whether).

For rules, reply "sees inside" if whoever enters a room learns what is in its closed containers, "trusts later" if people trust those who left after them, both, or "-".`;

const passage = (lines: readonly [sentence: string, reading: string][]): Message[] => [
  user(lines.map(([sentence], index) => `${index + 1}. ${sentence}`).join("\n")),
  assistant(`{${lines.map(([, reading], index) => `"${index + 1}": "${reading}"`).join(", ")}}`),
];

const exchange = (asked: string, reply: string): Message[] => [user(asked), assistant(reply)];

/** What an untuned model needs. Every step starts with it, so that a local model reads it once. */
export const GUIDE: readonly Message[] = [
  { role: "system", content: NOTATION },
  ...exchange("Rules: Lids hide nothing from a person who walks in. People may lie.", "sees inside"),
  ...passage([
    ["Ilse, Kamau and Pia walked into the studio.", "Ilse, Kamau, Pia enters studio"],
    ["Pia adores figs.", "-"],
    ["The locket is in the tea_chest.", "locket = tea_chest"],
    ["The tea_chest is in the studio.", "tea_chest = studio"],
    ["Ilse went out of the studio.", "Ilse leaves"],
    ["Kamau waited there a while, and spotted a moth.", "-"],
    ["Kamau shifted the locket to the urn.", "Kamau: locket = urn"],
    ["Ilse is in the porch.", "Ilse enters porch"],
    ["Pia announced that the locket is in the tray.", "Pia tells all: locket = tray"],
    ["Kamau quietly told Ilse that the locket is in the urn.", "Kamau tells Ilse: locket = urn"],
  ]),
  ...exchange("Facts: locket, tea_chest\nWhere does Pia suppose Ilse will hunt for the locket?", "Pia, Ilse: locket"),
  ...exchange("Facts: locket, tea_chest\nWhere was the locket to start with?", "real: locket (first)"),
  ...passage([
    ["Rhun keeps bees, and hopes to take honey today.", "-"],
    ["He lights his smoker and sets it by the hives.", "Rhun: smoker = lit"],
    ["A gust puts it out.", "smoker = out"],
    ["Rhun is bent over a frame, his back to it.", "Rhun misses smoker"],
    ["His niece watches the last wisp fade.", "niece sees smoker"],
  ]),
  ...exchange("Facts: smoker\nWhat will Rhun do?", "Rhun: smoker (acts)"),
  ...exchange("Facts: smoker\nWhat state is the smoker really in?", "real: smoker"),
];

/** Comes before a view, for an untuned model. */
export const ANSWER_FROM_VIEW =
  "Now answer a question yourself, in plain words. Below is all that the person asked about has learned.";
