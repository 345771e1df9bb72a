import { useEffect, useState } from "preact/hooks";
import type { SceneOverview } from "../../src/characters/scenes/knowledge.js";
import { get, send, stream, useAction } from "../lib/api.js";
import { classes } from "../lib/format.js";
import { adjust, type Place } from "../lib/location.js";
import { Badge, Card, Failure } from "../parts/basics.js";
import { hue } from "../parts/chart.js";
import { fieldsOf, Heading, Select } from "../parts/controls.js";
import { type Draft, Knowing, peopleOf, Transcript } from "../parts/transcript.js";

export function ScenePage({ id, query: { eyes } }: { id: string } & Pick<Place, "query">) {
  const path = `/api/scenes/${id}`;
  const [scene, setScene] = useState<SceneOverview | undefined>(undefined);
  const [draft, setDraft] = useState<Draft | undefined>(undefined);
  const [manner, setManner] = useState("");
  const { act, error, isBusy } = useAction();
  async function refresh() {
    setScene(await get<SceneOverview>(path));
    setDraft(undefined);
  }
  const change = (work: () => Promise<unknown>) => act(() => work().finally(refresh));
  useEffect(() => void act(refresh), []);
  if (!scene) return error ? <Failure message={error} /> : <div class="spinner" />;

  async function hear(who: string, route: string, body: object) {
    let text = "";
    setDraft({ who, text });
    await stream(`${path}/${route}`, body, (piece) => {
      text += piece;
      setDraft({ who, text });
    });
    await refresh();
  }

  const present = scene.cast.flatMap(({ name, present }) => (present ? name : []));
  const to = present.find((name) => manner === `to ${name}`);
  const isNarrating = manner === "narrate";
  const speak = (event: SubmitEvent) => {
    const [text, form] = [fieldsOf(event).get("text"), event.currentTarget as HTMLFormElement];
    change(async () => {
      await send(
        `${path}/events`,
        isNarrating ? { kind: "narration", text } : { kind: to ? "whisper" : "speech", who: scene.user, to, text },
      );
      form.reset();
      await refresh();
      for (const who of isNarrating ? [] : to ? [to] : present)
        await hear(who, "reply", { who, whisperTo: to && scene.user });
    });
  };
  const last = scene.events.at(-1);
  const rerolled = last?.byModel && "who" in last ? last.who : undefined;
  const manners = [...present.map((name) => [`to ${name}`, `whisper to ${name}`] as const), "narrate"];

  return (
    <>
      <Heading title={scene.cast.map(({ name }) => name).join(", ")} trail={[["Characters", "#/characters"]]}>
        <button
          type="button"
          disabled={isBusy || !rerolled}
          onClick={() => change(() => hear(rerolled ?? "", "reroll", {}))}
        >
          Reroll
        </button>
        <button type="button" disabled={isBusy || !last?.turn} onClick={() => change(() => send(`${path}/undo`))}>
          Undo
        </button>
        <a class="button" href={`${path}/save`} download={`scene-${scene.id}.json`}>
          Save
        </a>
      </Heading>
      <div class="beside reversed">
        <Card
          title="Scene"
          tools={
            <Select
              label="As known to"
              value={eyes}
              none="the author"
              options={peopleOf(scene)}
              onChoose={(eyes) => adjust({ eyes })}
            />
          }
        >
          <Transcript scene={scene} eyes={eyes} draft={draft} />
          <Failure message={error} />
          <form class="tools" onSubmit={speak}>
            <Select
              label="You"
              value={to || isNarrating ? manner : ""}
              none="say aloud"
              options={manners}
              onChoose={setManner}
            />
            <input
              class="grow"
              name="text"
              aria-label="Your line"
              placeholder="Your line"
              autocomplete="off"
              required
            />
            <button type="submit" class="primary" disabled={isBusy}>
              Send
            </button>
          </form>
        </Card>
        <Card title="Who knows what">
          {scene.cast.map(({ name, present }, at) => (
            <div class="tools">
              <i class={`face ${hue(at)}`}>{[...name][0]}</i>
              <span class="grow">
                <b>{name}</b> {!present && <Badge of="away" />}
                <br />
                <small>
                  witnessed {scene.events.filter(({ knownBy }) => knownBy.includes(name)).length} of{" "}
                  {scene.events.length}
                </small>
              </span>
              <button
                type="button"
                disabled={isBusy || !present}
                aria-label={`${name} speaks`}
                onClick={() => change(() => hear(name, "reply", { who: name }))}
              >
                Speak
              </button>
              <button
                type="button"
                disabled={isBusy}
                aria-label={`${name} ${present ? "leaves" : "enters"}`}
                onClick={() => change(() => send(`${path}/events`, { kind: present ? "leave" : "enter", who: name }))}
              >
                {present ? "Leave" : "Enter"}
              </button>
            </div>
          ))}
          {scene.facts.map(({ text, knownBy }) => (
            <div class={classes("line", eyes !== undefined && !knownBy.includes(eyes) && "missed")}>
              <p class="prose">{text}</p>
              <Knowing scene={scene} knownBy={knownBy} />
            </div>
          ))}
        </Card>
      </div>
    </>
  );
}
