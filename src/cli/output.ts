/** Shows control characters as escapes, so that a story or a reply cannot drive the terminal. */
export const printable = (text: string): string =>
  text.replace(/[^\P{Cc}\n\t]/gu, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`);

export const print = (text: string): void => void process.stdout.write(`${printable(text)}\n`);

export const printJson = (value: unknown): void => void process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);

/** Notes and warnings go to standard error, which leaves standard output to the result. */
export const note = (text: string): void => console.error(printable(text));

export const warn = (text: string): void => note(`warning: ${text}`);

/** Writes data as it is, at the pace of the reader. */
export async function printLines(lines: Iterable<string>): Promise<void> {
  for (const line of lines) {
    if (!process.stdout.write(line)) await new Promise((resolve) => process.stdout.once("drain", resolve));
  }
}
