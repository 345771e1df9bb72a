import { randomInt } from "node:crypto";
import type { Message } from "../../models/model.js";
import type { Card } from "../cards/card.js";
import { Scene } from "./scene.js";

/** A chat client's messages as a scene of two. Its system messages are the setting. With no seed, each reply is a new draw. */
export function sceneOfChat(card: Card, messages: readonly Message[], seed = randomInt(2 ** 31)): Scene {
  const said = messages.filter(({ content }) => content.trim());
  const setting = said.flatMap(({ role, content }) => (role === "system" ? content : [])).join("\n\n");
  const user = card.name.toLowerCase() === "user" ? "Visitor" : undefined;
  const scene = new Scene({ cast: [{ card, greeting: false }], user, setting, seed });
  for (const { role, content: text } of said) {
    if (role === "user") scene.say(text);
    if (role === "assistant") scene.post({ kind: "speech", who: card.name, text });
  }
  return scene;
}
