import type { Agent } from "../agent.ts";
import { EVENTS } from "../dialect.ts";
import { hooksOnly } from "../read-hook.ts";
import { qwenSetup } from "./setup.ts";

export const qwen: Agent = {
  name: "qwen",
  label: "Qwen",
  setup: qwenSetup,
  program: {
    names: ["qwen"],
    path: /@qwen-code\/qwen-code\//,
    headless: /(^| )(-p|--prompt)([ =]|$)/,
  },
  blindSpots: [
    "An approved command looks blocked until it ends or you look at it",
    "Interrupts and errors are not reported",
  ],
  // A Notification follows every Stop (0.16.1), and is no wait.
  adapt: hooksOnly({ events: { ...EVENTS, Notification: () => [] } }),
};
