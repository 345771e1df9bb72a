const OPENS = /^\s*[<[](?:think|thinking|thought)[>\]]/i;
const CLOSES = /[<[]\/(?:think|thinking|thought)[>\]]/gi;

/**
 * Takes the thinking out of a reply's content. Many templates write the opening tag into the prompt, which leaves
 * only the closing one; a reply that is cut off while thinking has only the opening one.
 */
export function splitThinking(content: string): { text: string; thinking?: string } {
  const close = [...content.matchAll(CLOSES)].at(-1);
  if (!close && !OPENS.test(content)) return { text: content };
  const thinking = content.slice(0, close?.index).replace(OPENS, "").trim();
  const text = close ? content.slice(close.index + close[0].length).trimStart() : "";
  return { text, thinking: thinking || undefined };
}
