/** A model that replies by a script, and keeps the requests. The script gives text, a value for JSON, or a whole reply. */
export function scripted(script, more = {}) {
  const requests = [];
  return {
    id: "scripted",
    requests,
    ...more,
    async generate(request) {
      requests.push(request);
      const given = await script(request, requests.length);
      const reply = given?.stop ? given : { text: typeof given === "string" ? given : JSON.stringify(given) };
      return { stop: "end", tokens: { input: 10, output: 2 }, ...reply };
    },
  };
}

export const promptOf = ({ messages }) => messages.map(({ content }) => content).join("\n");
