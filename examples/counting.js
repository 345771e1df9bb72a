// A benchmark of your own: mentalize eval ./examples/counting.js

/** Items in the same format as a file's. */
export const items = ({ seed }) =>
  [3, 5, 8, 12].map((count) => {
    const seen = count + (seed % 7);
    return {
      story: `Halima counts ${seen} eggs in the basket and goes out. While she is away, Tomas takes 2 of them.`,
      question: "How many eggs does Halima think are in the basket? Answer in digits.",
      answer: seen,
      belief: "false",
    };
  });

/** Optional. A score from 0 to 1: here, half for being one out. */
export function score(answer, item) {
  const error = Math.abs(Number.parseInt(answer, 10) - Number(item.gold));
  return error === 0 ? 1 : error === 1 ? 0.5 : 0;
}
