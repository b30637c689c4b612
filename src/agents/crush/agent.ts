import { defineAgent } from "../define-agent.ts";
import { herdrProtocol } from "../herdr/protocol.ts";

export const crush = defineAgent({
  name: "crush",
  label: "Crush",
  setup: {
    folder: ".config/crush",
    hooks: null,
    notes: { install: "Crush has nothing to install: start it with `beckon run -- crush`." },
  },
  program: {
    names: ["crush"],
    path: /@charmland\/crush\/run-crush\.js$/,
    headless: /^run( |$)/,
    utility: /^(completion|dirs|help|log(in|out|s)|models|projects|schema|server|stats)( |$)/,
    plugin: true,
  },
  screen: { questionKeys: /\b1-\d quick select\b|\by yes\W+n no\b/, cannotReportRequests: true },
  blindSpots: [
    "It reports only when started with `beckon run -- crush`",
    "A question counts only if it offers choices, and its screen can be read",
    "Interrupts and errors are not reported",
  ],
  ...herdrProtocol({ reportsAnswers: true }),
});
