import { defineAgent } from "../define-agent.ts";
import { piPlugin } from "../pi/plugin.ts";
import { piProtocol } from "../pi/protocol.ts";
import { subcommands } from "../subcommands.ts";

/** oh-my-pi, a fork of pi. */
export const omp = defineAgent({
  name: "omp",
  label: "oh-my-pi",
  setup: {
    newestRun: "18.2.3",
    folder: ".omp/agent",
    hooks: { shape: "plugin", file: "extensions/beckon.js", source: piPlugin },
  },
  program: {
    names: ["omp"],
    path: /@oh-my-pi\/pi-coding-agent\//,
    headless: /(^| )(-p|--print)( |$)/,
    utility: subcommands(`__omp\\S+ auth-broker auth-gateway bench browser-relay commit completions
      config gc git grep install models plugin ps read search setup share shell ssh stats token
      update usage worktree`),
    plugin: true,
  },
  screen: { title: { waiting: /^(π )?! / } },
  resumeCommand: ["omp", "--resume"],
  blindSpots: ["Dialogs that its extensions open are not reported"],
  ...piProtocol({
    askingTool: "ask",
    translate(event) {
      switch (event.type) {
        case "agent_end":
          return event.willContinue ? event : { ...event, type: "agent_settled" };
        case "session_switch":
        case "session_branch":
          return { ...event, type: "session_start" };
        case "session_shutdown":
          return { ...event, reason: "quit" };
        default:
          return event;
      }
    },
  }),
});
