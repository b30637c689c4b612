import { defineAgent } from "../define-agent.ts";
import { noCalls } from "../dialect.ts";
import { endedAs } from "../facts.ts";
import { ending, valueAt } from "../fields.ts";
import { inDialect } from "../read-hook.ts";
import { subcommands } from "../subcommands.ts";
import { ampPlugin } from "./plugin.ts";

export const amp = defineAgent({
  name: "amp",
  label: "Amp",
  setup: {
    folder: ".config/amp",
    hooks: { shape: "plugin", file: "plugins/beckon.ts", source: ampPlugin },
  },
  program: {
    names: ["amp"],
    path: /@(sourcegraph\/amp|ampcode\/cli(-[\w-]+)?)\//,
    headless: /(^| )(-x|--execute)( |$)/,
    // `run` is the process that it starts for each plugin.
    utility: subcommands(`completions config login logout mcp permissions plugins run skill tools
      top update usage version`),
    plugin: true,
  },
  screen: { title: { waiting: /Plugin confirmation needed/ }, cannotReportRequests: true },
  resumeCommand: ["amp", "threads", "continue"],
  blindSpots: ["A question that a tool asks counts only where its screen can be read"],
  memory: noCalls,
  hooks: inDialect({
    byArrival: true,
    several: true,
    fields: (raw) => ({ hook_event_name: raw.type, session_id: valueAt(raw, "thread", "id") }),
    events: {
      "session.start": () => [{ kind: "opened" }],
      "agent.start": () => [{ kind: "prompted" }],
      "thread.state": (_payload, _memory, { state }) => [
        state === "awaiting-approval"
          ? { kind: "asked", id: "approval", reason: "permission", paired: true }
          : { kind: "answered", id: "approval" },
        ...(state === "error"
          ? [{ kind: "ended", outcome: "errored", ifOpen: true } as const]
          : []),
      ],
      "agent.end": (_payload, _memory, raw) => [
        endedAs(raw.status),
        { kind: "replied", asks: raw.asks === true, ending: ending.parse(raw.ending) },
      ],
    },
    facts({ followed, facts }, { payload: { state } }) {
      const goesOn = state === "running" && followed.evidence?.end?.outcome === "errored";
      return goesOn ? [...facts(), { kind: "worked" }] : facts();
    },
  }),
});
