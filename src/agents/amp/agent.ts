import type { Agent } from "../agent.ts";
import { endedAs } from "../facts.ts";
import { valueAt } from "../fields.ts";
import { hooksOnly } from "../read-hook.ts";
import { ampSetup } from "./setup.ts";

export const amp: Agent = {
  name: "amp",
  label: "Amp",
  setup: ampSetup,
  program: {
    names: ["amp"],
    path: /@(sourcegraph\/amp|ampcode\/cli)\//,
    headless: /(^| )(-x|--execute)( |$)/,
    plugin: true,
  },
  blindSpots: ["It never reports that it is blocked"],
  adapt: hooksOnly({
    several: true,
    fields: (raw) => ({ hook_event_name: raw.type, session_id: valueAt(raw, "thread", "id") }),
    events: {
      "session.start": () => [{ kind: "opened" }],
      "agent.start": () => [{ kind: "prompted" }],
      "agent.end": (_payload, _memory, { status }) => [endedAs(status)],
    },
  }),
};
