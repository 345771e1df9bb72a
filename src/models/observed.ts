import type { OpenModel, Reply, Request } from "./model.js";

/** A model that tells of each finished call. */
export const observed = (model: OpenModel, onCall: (request: Request, reply: Reply) => void): OpenModel => ({
  ...model,
  async generate(request, live) {
    const reply = await model.generate(request, live);
    onCall(request, reply);
    return reply;
  },
});
