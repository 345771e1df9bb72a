import { createParser } from "eventsource-parser";
import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../src/base/errors.js";

const POLL_MS = 1500;

async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(path, init).catch(() => {
    throw new Error("The server does not answer. Is `mentalize serve` still running?");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => undefined);
  throw new Error(body?.error?.message ?? `The server answered ${response.status}.`);
}

export const get = async <T>(path: string, signal?: AbortSignal): Promise<T> =>
  (await request(path, { signal })).json();

const sending = (body: unknown, init?: RequestInit): RequestInit => ({
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify(body),
  ...init,
});

export const send = async <T>(path: string, body: unknown = {}, init?: RequestInit): Promise<T> =>
  (await request(path, sending(body, init))).json();

/** A streamed reply. It settles when the reply is stored. */
export async function stream(path: string, body: object, onText: (text: string) => void): Promise<void> {
  const response = await request(path, sending({ ...body, stream: true }));
  let failure: string | undefined = "The reply broke off.";
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === "text") onText(JSON.parse(data).text);
      else failure = event === "done" ? undefined : JSON.parse(data).error.message;
    },
  });
  await response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => parser.feed(text) }));
  if (failure) throw new Error(failure);
}

export interface Loading<T> {
  data?: T;
  error?: string;
  /** `data` is still that of an earlier path. */
  isStale: boolean;
  reload(): void;
}

/** What a route gives. While `isLive` holds of it, it is asked again, one request at a time. */
export function useApi<T>(path: string | undefined, isLive: (data: T) => boolean = () => false): Loading<T> {
  const [state, setState] = useState<{ path?: string; data?: T; error?: string }>({});
  const [round, setRound] = useState(0);
  const latestIsLive = useRef(isLive);
  latestIsLive.current = isLive;
  useEffect(() => {
    if (path === undefined) return;
    const leaving = new AbortController();
    let timer: number | undefined;
    let data: T | undefined;
    const load = async () => {
      // As of before the request, so that one more follows whatever ends meanwhile.
      const [started, goesOn] = [Date.now(), latestIsLive.current];
      let error: string | undefined;
      try {
        data = await get<T>(path, leaving.signal);
      } catch (failure) {
        error = messageOf(failure);
      }
      if (leaving.signal.aborted) return;
      setState({ path, data, error });
      // A slow answer is asked for less often, to leave the processor to the run.
      const wait = Math.max(POLL_MS, 3 * (Date.now() - started));
      if (data !== undefined && goesOn(data)) timer = window.setTimeout(load, wait);
    };
    load();
    return () => {
      leaving.abort();
      clearTimeout(timer);
    };
  }, [path, round]);
  const reload = useCallback(() => setRound((before) => before + 1), []);
  const isStale = state.path !== path;
  return {
    data: path === undefined ? undefined : state.data,
    error: isStale ? undefined : state.error,
    isStale,
    reload,
  };
}

/** Work that the user starts, with whether it is under way and why it failed. */
export function useAction(): { isBusy: boolean; error?: string; act(work: () => Promise<unknown>): Promise<void> } {
  const [state, setState] = useState<{ isBusy: boolean; error?: string }>({ isBusy: false });
  async function act(work: () => Promise<unknown>) {
    setState({ isBusy: true });
    await work().then(
      () => setState({ isBusy: false }),
      (error) => setState({ isBusy: false, error: messageOf(error) }),
    );
  }
  return { ...state, act };
}

export interface ServerInfo {
  models: string[];
  methods: string[];
  characters: string[];
}

export const isUnfinished = ({ complete }: { complete: boolean }): boolean => !complete;
