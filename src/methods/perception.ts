/** What the perspective-taking methods say of who knows what. All get the same words, so none has an edge. */
export const PERCEPTION_RULE =
  "People know only what they did, observed or were told. From entering a place until they leave it, they notice every event and object there, unless the story or its rules say that they miss it. They notice nothing there while they are away. What is said aloud reaches everyone in the conversation.";

export const NOTHING_KNOWN = "(Nothing.)";
