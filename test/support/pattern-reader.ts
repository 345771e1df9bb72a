// Reads the fixed wording of ToMi and Hi-ToM into events.

const namesIn = (text) => text.split(/, | and /);

export function eventsOf(sentences) {
  const roomOf = (container, from) =>
    sentences
      .slice(from + 1, from + 2)
      .map((sentence) => new RegExp(`^The ${container} is in the (\\w+)`).exec(sentence)?.[1])[0];
  const everyone = [...new Set(sentences.flatMap((sentence) => namesIn(/^(.+) entered/.exec(sentence)?.[1] ?? "")))];
  let latestRoom = "";
  let placesContainer = -1;
  return sentences.flatMap((text, index) => {
    const sentence = index + 1;
    const [, people, room] = /^(?!The |.* that )(.+) (?:entered|is in) the (\w+)/.exec(text) ?? [];
    if (people) {
      latestRoom = room;
      return { kind: "enter", sentence, people: namesIn(people), room };
    }
    const [, leaver] = /^(\w+) exited/.exec(text) ?? [];
    if (leaver) return { kind: "exit", sentence, people: [leaver] };
    const [, actor, fact, value] = /^(?:The|(\w+) moved the) ([\w-]+) (?:is in|to) the (\w+)/.exec(text) ?? [];
    if (fact && index !== placesContainer) {
      const stated = roomOf(value, index);
      if (stated) placesContainer = index + 1;
      return {
        kind: "change",
        sentence,
        fact,
        value,
        actor,
        room: stated ?? (actor ? undefined : latestRoom),
        inView: true,
      };
    }
    const [, speaker, hearer, topic, claimed] =
      /^(\w+) (?:publicly claimed|privately told (\w+)) that (?:the )?(\w+) is in the (\w+)/.exec(text) ?? [];
    if (!speaker) return [];
    return {
      kind: "claim",
      sentence,
      speaker,
      hearers: hearer ? [hearer] : everyone,
      fact: topic,
      value: claimed,
      trustedBy: "exit-order",
    };
  });
}

export const queryOf = (question) => ({
  holder: question.match(/(?<!^)\b[A-Z]\w+/g) ?? [],
  fact: /the ([\w-]+)/.exec(question)[1],
  time: question.includes("beginning") ? "beginning" : undefined,
});
