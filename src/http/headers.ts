import { AGENT_VARIABLES } from "../agents/catalog.ts";
import { TERMINAL_VARIABLES } from "../terminals/place.ts";

/** A living process at or below the agent: the hook's parent, or the process of a plugin. */
export const PID_HEADER = "x-beckon-pid";

/**
 * The hook's nearest ancestors as `PID:START`, nearest first, where the system has /proc. The start
 * time finds a process also when the pid is a sandbox's, or the hook's parent has ended.
 */
export const ANCESTORS_HEADER = "x-beckon-ancestors";

/** One header for each forwarded variable that is set: `x-beckon-env-TMUX_PANE: %3`. */
export const ENV_HEADER = "x-beckon-env-";

/** All that a hook forwards. Agents' environments hold keys, so the list is fixed. */
export const FORWARDED_VARIABLES: readonly string[] = [
  ...TERMINAL_VARIABLES,
  "SSH_CONNECTION",
  ...AGENT_VARIABLES,
];
