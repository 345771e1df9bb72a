import type { Request } from "../model.js";
import { splitThinking } from "../thinking.js";
import { wantedText } from "./fallbacks.js";
import type { WireRequest } from "./wire.js";

/** Too short yet to tell whether it is a tag that opens thinking. */
const MAY_OPEN_THINKING = /^\s*(?:[<[][a-z]{0,8})?$/i;

/** Passes a stream's pieces on as the reply's text will have them: without opening thinking, and after the prefill. */
export function liveText(request: Request, onText: (text: string) => void) {
  let held = "";
  let shown = "";
  const show = (text: string) => {
    shown += text;
    if (text) onText(text);
  };
  return {
    /** For a try that is about to be sent. */
    listener(sent: WireRequest) {
      held = "";
      return (piece: string): void => {
        if (shown) {
          show(piece);
          return;
        }
        held += piece;
        const { text } = splitThinking(held);
        const mayEchoPrefill = request.prefill?.trim().startsWith(text.trim());
        if (text && !MAY_OPEN_THINKING.test(held) && !mayEchoPrefill) show(wantedText(text, request, sent));
      };
    },
    /** Passes on what the stream has not, which is all of it where the server did not stream. */
    finish(text: string): void {
      if (text.startsWith(shown)) show(text.slice(shown.length));
    },
  };
}
