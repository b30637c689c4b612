import { platform } from "../../platform/current.ts";
import type { Agent } from "../agent.ts";
import { valueAt } from "../fields.ts";
import { hooksOnly } from "../read-hook.ts";
import { relayFx } from "./relay.ts";
import { fxSetup } from "./setup.ts";

/** `beckon run` relays the lines of fx's socket protocol, each as it came. */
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
  async prepareRun({ args, env, report }) {
    // The variables of a real Herdr must stay as they are.
    const canRelay = platform.posix && !env.HERDR_SOCKET_PATH;
    return canRelay ? { args, relay: await relayFx(report) } : { args };
  },
  adapt: hooksOnly({
    fields: (raw) => ({
      hook_event_name: raw.method,
      session_id: valueAt(raw, "params", "pane_id"),
    }),
    events: {
      "pane.report_agent_session": () => [{ kind: "opened" }],
      "pane.clear_agent_authority": () => [{ kind: "closed", leaving: true }],
      "pane.report_agent"(_payload, _memory, { params }) {
        switch (valueAt(params, "state")) {
          case "working":
            return [{ kind: "prompted" }, { kind: "answered" }];
          case "blocked":
            return [{ kind: "asked", id: "fx", reason: "permission", paired: true }];
          case "idle":
            return [{ kind: "opened" }, { kind: "ended", outcome: "done", ifOpen: true }];
          default:
            return [];
        }
      },
    },
  }),
};
