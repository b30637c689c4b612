import type { Agent } from "../agent.ts";
import { herdrProtocol } from "../herdr/protocol.ts";
import { fxSetup } from "./setup.ts";

export const fx: Agent = {
  name: "fx",
  label: "fx",
  setup: fxSetup,
  // A popular JSON viewer has the same name, so its process is never looked for.
  program: { names: [], plugin: true },
  blindSpots: [
    "It reports only when started with `beckon run -- fx`",
    "Interrupts and errors are not reported",
  ],
  ...herdrProtocol,
};
