// Some agents report only to the terminal manager Herdr. `beckon run` stands in for it.

import { platform } from "../../platform/current.ts";
import type { Reason } from "../../sessions/session.ts";
import type { Fact } from "../../sessions/signal.ts";
import type { AgentDefinition } from "../define-agent.ts";
import type { Calls, Handler } from "../dialect.ts";
import { noCalls } from "../dialect.ts";
import { valueAt } from "../fields.ts";
import { inDialect } from "../read-hook.ts";
import { relayReports } from "./relay.ts";

const left: Handler = () => [{ kind: "closed", leaving: true }];

const REASONS = new Map<unknown, Reason>([
  ["question", "question"],
  ["recovery", "dialog"],
]);

/**
 * The part of an agent's definition that speaks the protocol. With `reportsAnswers`, the agent says
 * that it works again when a request is answered.
 */
export const herdrProtocol = ({
  reportsAnswers,
}: {
  reportsAnswers: boolean;
}): Pick<AgentDefinition<Calls>, "prepareRun" | "memory" | "hooks"> => ({
  async prepareRun({ args, env, report }) {
    // The variables of a real Herdr must stay as they are.
    const canRelay = platform.posix && !env.HERDR_SOCKET_PATH;
    return canRelay ? { args, relay: await relayReports(report) } : { args };
  },
  memory: noCalls,
  hooks: inDialect({
    byArrival: true,
    fields: (raw) => ({
      hook_event_name: raw.method,
      session_id: valueAt(raw, "params", "pane_id"),
    }),
    events: {
      "pane.report_agent_session": () => [{ kind: "opened" }],
      "pane.report_agent": (_payload, _memory, { params }) => factsOfState(params, reportsAnswers),
      "pane.clear_agent_authority": left,
      "pane.release_agent": left,
    },
  }),
});

function factsOfState(params: unknown, paired: boolean): Fact[] {
  switch (valueAt(params, "state")) {
    case "working":
      return [{ kind: "prompted" }, { kind: "answered" }];
    case "blocked": {
      const reason = REASONS.get(valueAt(params, "custom_status")) ?? "permission";
      const asked: Fact = { kind: "asked", id: "report", reason, paired };
      // Where no answer is reported, each report is a new request.
      return paired ? [asked] : [{ kind: "answered" }, asked];
    }
    case "idle":
      return [{ kind: "opened" }, { kind: "ended", outcome: "done", ifOpen: true }];
    default:
      return [];
  }
}
