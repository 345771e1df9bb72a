import { eastAsianWidth } from "get-east-asian-width";
import { printable } from "./output.js";

const FIGURE = /^[-+<]?[\d,.]+%?$|^[-–]?$/;

/** In a terminal's columns: Chinese characters take two. */
const stringWidth = (text: string): number =>
  [...text].reduce((width, character) => width + eastAsianWidth(character.codePointAt(0) ?? 0), 0);

/** Lines up rows under a header, with columns of figures to the right. */
export function table(header: readonly string[], body: readonly (readonly (string | number)[])[]): string {
  const rows = [header, ...body].map((row) => row.map((cell) => printable(String(cell).replace(/\s+/g, " "))));
  const columns = header.map((_, column) => ({
    width: rows.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? "")), 0),
    figures: rows.slice(1).every((row) => FIGURE.test(row[column] ?? "")),
  }));
  const lineOf = (row: readonly string[]) =>
    columns.map(({ width, figures }, column) => {
      const cell = row[column] ?? "";
      const padding = " ".repeat(width - stringWidth(cell));
      return figures ? padding + cell : cell + padding;
    });
  return rows.map((row) => lineOf(row).join("  ").trimEnd()).join("\n");
}
