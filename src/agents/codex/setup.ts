import type { SetupDefinition } from "../define-agent.ts";
import { isTrusted, TRUST_FILE } from "./trust.ts";

export const codexSetup: SetupDefinition = {
  newestRun: "0.177.3",
  folder: ".codex",
  override: { variable: "CODEX_HOME" },
  transcripts: /\/sessions\/[\d/]+\/rollout-[^/]+\.jsonl$/,
  hooks: {
    shape: "grouped",
    file: "hooks.json",
    events: [
      "SessionStart",
      "SessionEnd",
      "UserPromptSubmit",
      "PreToolUse",
      "PermissionRequest",
      "PostToolUse",
      "SubagentStart",
      "SubagentStop",
      "Stop",
      "Interrupt",
    ],
    // The rollout's items tell of each call's end. Those of 0.142.3 do not.
    replaceable: { events: ["PreToolUse", "PostToolUse"], since: "0.177.3" },
    // Codex warns of more than 3 s on Interrupt and SessionEnd. The timeout is part of the trust
    // record, so a change would make every user trust the hooks again.
    timeout: 3,
    offSwitches: [{ file: "config.toml", setting: "features.hooks", off: false }],
    isTrusted,
    trustFile: TRUST_FILE,
  },
  notes: {
    install:
      "Codex runs hooks only once you trust them: restart it and " +
      'choose "Trust all and continue", or type /hooks.',
    uninstall: "Codex will ask you to trust again any hook that stands after Beckon's in a list.",
  },
};
