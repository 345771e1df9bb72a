import type { SceneEvent } from "./events.js";
import { peopleOf } from "./setup.js";
import type { StoredScene } from "./stored.js";

/** A whole scene as its author sees it: everything, and who knows each thing. */
export interface SceneOverview {
  id: string;
  user: string;
  setting: string;
  cast: { name: string; present: boolean }[];
  facts: { text: string; knownBy: string[] }[];
  events: (SceneEvent & { knownBy: string[] })[];
}

export function sceneOverview({ id, scene }: StoredScene): SceneOverview {
  const { cast, user, setting, facts } = scene.setup;
  const witnessed = peopleOf(scene.setup).map((person) => ({ person, events: new Set(scene.view(person).events) }));
  const knowing = (event: SceneEvent) =>
    witnessed.filter(({ events }) => events.has(event)).map(({ person }) => person);
  return {
    id,
    user: user.name,
    setting,
    cast: cast.map(({ card: { name } }) => ({ name, present: scene.present.includes(name) })),
    facts: scene.view([]).facts.map((text, at) => ({ text, knownBy: facts[at]?.knownBy ?? [] })),
    events: scene.events.map((event) => ({ ...event, knownBy: knowing(event) })),
  };
}
