// The belief rules said the obvious way: retell the story as each holder in turn had it, then read its end.
// It keeps no state, and looks back through the story for everything.

const isMove = (event, person) => ["enter", "exit"].includes(event.kind) && event.people.includes(person);
const roomOf = (past, person) => past.findLast((event) => isMove(event, person))?.room;
const peopleIn = (past, room) =>
  [...new Set(past.flatMap((event) => event.people ?? []))].filter((person) => room && roomOf(past, person) === room);
const lastChange = (past, fact) => past.findLastIndex((event) => event.kind === "change" && event.fact === fact);

function roomOfChange(events, index) {
  if (index < 0) return undefined;
  const { room, actor, fact } = events[index];
  const past = events.slice(0, index);
  return room ?? roomOf(past, actor) ?? roomOfChange(events, lastChange(past, fact));
}

/** When the person left the scene of the latest change: -1 if they were not in it, Infinity if they still are. */
function leftAt(past, person) {
  const change = past.findLastIndex((event, index) => event.kind === "change" && roomOfChange(past, index));
  if (change < 0) return -1;
  const room = roomOfChange(past, change);
  const opens = (event, index) =>
    event.kind === "enter" && event.room === room && peopleIn(past.slice(0, index), room).length === 0;
  const from = past.findLastIndex((event, index) => index < change && opens(event, index));
  if (from < 0) return -1;
  const next = past.findIndex((event, index) => index > change && opens(event, index));
  const to = next < 0 ? past.length : next;
  const lastThere = past.findLastIndex(
    (_, index) => index >= from && index < to && roomOf(past.slice(0, index + 1), person) === room,
  );
  if (lastThere < 0) return -1;
  return lastThere === past.length - 1 ? Infinity : lastThere;
}

function trusts(past, { trustedBy, speaker }, hearer) {
  if (trustedBy !== "exit-order") return trustedBy.includes(hearer);
  return leftAt(past, hearer) < 0 || leftAt(past, hearer) < (speaker ? leftAt(past, speaker) : Infinity);
}

/** Each event, with who had it written out. */
function spelledOut(event, index, events) {
  const past = events.slice(0, index);
  if (event.kind === "enter") {
    const open = peopleIn([...past, event], event.room);
    return past
      .filter((earlier, at) => at === lastChange(past, earlier.fact) && roomOfChange(past, at) === event.room)
      .filter(({ inView }) => inView)
      .map(({ fact, value }) => ({ fact, value, open, hidden: [], assumed: [] }));
  }
  if (event.kind === "change") {
    const open = [event.actor, ...(event.witnesses ?? peopleIn(past, roomOfChange(events, index)))];
    return [{ hidden: [], assumed: [], ...event, open }];
  }
  if (event.kind === "exit") return [];
  const chains = event.hearers
    .filter((hearer) => hearer !== event.speaker)
    .flatMap((hearer) => [
      `${event.speaker},${hearer}`,
      ...(trusts(past, event, hearer) ? [hearer, `${hearer},${event.speaker}`] : []),
    ]);
  return [{ ...event, chains }];
}

/** The story as this person had it. Inside it, the witnesses are those who seemed to be. */
const asHadBy = (story, person) =>
  story
    .filter(
      ({ open, hidden, assumed }) => hidden.includes(person) || (open.includes(person) && !assumed.includes(person)),
    )
    .map((seen) => {
      const open = [...seen.open, ...seen.assumed].filter((other) => !seen.hidden.includes(other));
      return { ...seen, open, hidden: [], assumed: [] };
    });

export const spellOut = (events) => events.flatMap(spelledOut);

export function slowBelief(story, holder, fact) {
  const chain = holder.filter((person, index) => person !== holder[index - 1]);
  const had = (event) =>
    event.chains ? event.chains.includes(chain.join()) : chain.reduce(asHadBy, [event]).length > 0;
  return story.findLast((event) => event.fact === fact && had(event))?.value ?? null;
}
