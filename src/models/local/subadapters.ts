import { join } from "node:path";
import { type LocalOptions, localBackEnd } from "./local.js";

type BackEnd = ReturnType<typeof localBackEnd>;

/** A local model that hands a request to the adapter in the subfolder that it names. Each loads at its first call. */
export function withSubadapters(source: string, names: readonly string[], options: LocalOptions): BackEnd {
  const main = localBackEnd(source, options);
  if (names.length === 0) return main;
  const own = new Map(names.map((name) => [name, localBackEnd(join(source, name), options)]));
  return {
    async identify() {
      const identity = await main.identify();
      const identities: Record<string, unknown> = {};
      for (const [name, backEnd] of own) identities[name] = await backEnd.identify();
      return { ...identity, subadapters: identities };
    },
    generate: (request, live) => (own.get(request.subadapter ?? "") ?? main).generate(request, live),
    async close() {
      for (const backEnd of [main, ...own.values()]) await backEnd.close();
    },
  };
}
