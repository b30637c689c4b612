import { defineAgent } from "../define-agent.ts";
import { herdrProtocol } from "../herdr/protocol.ts";

export const fx = defineAgent({
  name: "fx",
  label: "fx",
  setup: {
    folder: ".fx",
    hooks: null,
    notes: { install: "fx has nothing to install: start it with `beckon run -- fx`." },
  },
  // A popular JSON viewer has the same name, so its process is never looked for.
  program: { names: [], plugin: true },
  blindSpots: [
    "It reports only when started with `beckon run -- fx`",
    "An approved command can look blocked until the turn ends",
    "Interrupts and errors are not reported",
  ],
  ...herdrProtocol({ reportsAnswers: false }),
});
