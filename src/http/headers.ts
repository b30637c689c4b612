import { TERMINAL_VARIABLES } from "../terminals/place.ts";

/** A process at or below the agent, alive during the request: the hook's parent, or a plugin's host. */
export const PID_HEADER = "x-beckon-pid";

/** One header for each forwarded variable that is set: `x-beckon-env-TMUX_PANE: %3`. */
export const ENV_HEADER = "x-beckon-env-";

/** All that a hook forwards. Agents' environments hold keys, so the list is fixed. */
export const FORWARDED_VARIABLES: readonly string[] = [
  ...TERMINAL_VARIABLES,
  "SSH_CONNECTION",
  "CLAUDE_PID",
  "CLAUDE_CODE_SESSION_ATTENDED",
  "COPILOT_LOADER_PID",
  "GROK_HOOK_EVENT",
  "GROK_SESSION_ID",
];
