import { range } from "../base/lists.js";
import { BOXES, NONE, NOWHERE, placesAfter, TREATS, type Trial } from "./trials.js";

/** [step][channel][row][column]: 5 × 5 × 7 × 7 zeros and ones. */
export type Video = number[][][][];

type Cell = readonly [row: number, column: number];

const SIDE = 7;
const CHANNEL = { agents: 0, boxes: 1, large: 2, small: 3, curtain: 4 };
const OPPONENT: Cell = [0, 3];
const PLAYER: Cell = [6, 3];
const boxCell = (box: number): Cell => [3, box + 1];
const CURTAIN = range(BOXES).map((box): Cell => [2, box + 1]);
const CURTAIN_MIDDLE: Cell = [2, 3];

const imageOf = (cells: readonly Cell[]): number[][] =>
  range(SIDE).map((row) => range(SIDE).map((column) => +cells.some((cell) => cell[0] === row && cell[1] === column)));

const isOn = (frame: number[][][] | undefined, channel: number, [row, column]: Cell): boolean =>
  frame?.[channel]?.[row]?.[column] === 1;

/** An event opens the boxes that its treats leave and enter, for that step. */
export function videoOf({ present, steps }: Trial): Video {
  let places = NOWHERE;
  return steps.map(({ shown, vision }) => {
    const open = TREATS.filter((treat) => shown[treat] !== NONE).flatMap((treat) => [places[treat], shown[treat]]);
    places = placesAfter(places, shown);
    const closed = range(BOXES).filter((box) => !open.includes(box));
    const treats = TREATS.map((treat) => (shown[treat] === NONE ? [] : [boxCell(shown[treat])]));
    return [present ? [PLAYER, OPPONENT] : [PLAYER], closed.map(boxCell), ...treats, vision ? [] : CURTAIN].map(
      imageOf,
    );
  });
}

/** The hardcoded perception module. */
export function perceive(video: Video): Trial {
  const steps = video.map((frame) => {
    const boxIn = (channel: number) => range(BOXES).find((box) => isOn(frame, channel, boxCell(box))) ?? NONE;
    const shown = { large: boxIn(CHANNEL.large), small: boxIn(CHANNEL.small) };
    return { shown, vision: !isOn(frame, CHANNEL.curtain, CURTAIN_MIDDLE) };
  });
  return { present: isOn(video[0], CHANNEL.agents, OPPONENT), steps };
}

export const LEGEND = "O opponent, P player, = curtain, # closed box, _ open box, L large treat, s small treat";

/** Each frame as 7 lines of the characters in LEGEND. */
export const drawingsOf = (video: Video): string[][] =>
  video.map((frame) => {
    const symbolAt = (cell: Cell) => {
      const symbols = [cell[0] === OPPONENT[0] ? "O" : "P", "#", "L", "s", "="];
      const isBox = range(BOXES).some((box) => `${boxCell(box)}` === `${cell}`);
      return symbols.find((_, channel) => isOn(frame, channel, cell)) ?? (isBox ? "_" : ".");
    };
    return range(SIDE).map((row) => range(SIDE).reduce((line, column) => line + symbolAt([row, column]), ""));
  });
