import { InputError } from "../../base/errors.js";
import { unknownName } from "../../base/names.js";
import { findPerson, peopleOf, type Setup } from "./setup.js";

/** Each command of a chat: what follows it, and what it does. */
export const COMMANDS = {
  whisper: ["NAME text", "only NAME hears it, and whispers back"],
  narrate: ["text", "something happens before all who are here"],
  leave: ["NAME", "NAME witnesses nothing more"],
  enter: ["NAME", "NAME comes in"],
  knows: ["NAME", "list what NAME knows"],
  reroll: ["", "replace the last reply"],
  undo: ["", "take back the last turn, and what was learned in it"],
  think: ["", "show or hide the characters' thinking"],
  save: ["FILE", "write the scene as JSON"],
  help: ["", "list the commands"],
  quit: ["", "end the chat"],
} as const;

export interface ChatLine {
  /** `say` is a plain line, and `address` one that starts with @NAME. */
  command: keyof typeof COMMANDS | "say" | "address";
  /** In full; empty where the command takes none. */
  name: string;
  text: string;
}

const LONGEST_NAME_WORDS = 12;

/** Names may hold spaces, so the longest start of the text that names somebody is taken. */
function nameAndRest(text: string, setup: Setup): Pick<ChatLine, "name" | "text"> {
  const words = text.split(/\s+/, LONGEST_NAME_WORDS);
  for (let count = words.length; count > 0; count--) {
    const written = words.slice(0, count).join(" ");
    const name = findPerson(setup, written) ?? findPerson(setup, written.replace(/^["@]|"?[,:.!?]?$/g, ""));
    if (name) return { name, text: text.replace(new RegExp(`^(\\S+\\s*){${count}}`), "") };
  }
  throw unknownName("person", words[0] ?? "", peopleOf(setup));
}

/** What a line of the user's asks for. A mistyped command is refused, since saying it aloud could give a secret away. */
export function chatLineOf(typed: string, setup: Setup): ChatLine {
  const line = typed.trim();
  if (line.startsWith("@")) return { command: "address", ...nameAndRest(line.slice(1).trim(), setup) };
  const [, written, rest = ""] = /^\/(\S*)\s*(.*)$/s.exec(line) ?? [];
  if (written === undefined) return { command: "say", name: "", text: line };

  const names = Object.keys(COMMANDS) as (keyof typeof COMMANDS)[];
  const command = names.find((name) => name === written.toLowerCase());
  if (!command) {
    throw unknownName(
      "command",
      `/${written}`,
      names.map((name) => `/${name}`),
    );
  }
  const [usage] = COMMANDS[command];
  const takesName = usage.startsWith("NAME");
  const parts = takesName && rest ? nameAndRest(rest, setup) : { name: "", text: rest };
  if (takesName !== Boolean(parts.name) || /text|FILE/.test(usage) !== Boolean(parts.text)) {
    throw new InputError({ problem: `write /${command} ${usage || "alone"}` });
  }
  return { command, ...parts };
}
