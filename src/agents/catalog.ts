import type { Agent } from "./agent.ts";
import type { AgentSetup } from "./agent-setup.ts";
import { amp } from "./amp/agent.ts";
import { antigravity } from "./antigravity/agent.ts";
import { claude } from "./claude/agent.ts";
import { codex } from "./codex/agent.ts";
import { copilot } from "./copilot/agent.ts";
import { crush } from "./crush/agent.ts";
import { cursor } from "./cursor/agent.ts";
import { droid } from "./droid/agent.ts";
import { fx } from "./fx/agent.ts";
import { gemini } from "./gemini/agent.ts";
import { grok } from "./grok/agent.ts";
import { kilo } from "./kilo/agent.ts";
import { kimi } from "./kimi/agent.ts";
import { omp } from "./omp/agent.ts";
import { opencode } from "./opencode/agent.ts";
import { pi } from "./pi/agent.ts";
import { qwen } from "./qwen/agent.ts";

/** Every agent, the most used first. A new one is a folder and a line here. */
export const AGENTS: readonly Agent[] = [
  claude,
  codex,
  gemini,
  copilot,
  opencode,
  pi,
  antigravity,
  cursor,
  amp,
  grok,
  droid,
  qwen,
  kimi,
  kilo,
  omp,
  crush,
  fx,
];

export const SETUPS: readonly AgentSetup[] = AGENTS.map(({ setup }) => setup);

/** The agents' own variables that hooks forward. */
export const AGENT_VARIABLES: readonly string[] = AGENTS.flatMap(({ program, variables = [] }) =>
  program.pidVariable ? [program.pidVariable, ...variables] : variables,
);

/** The name that help texts and remedies give as an example. */
export const EXAMPLE_AGENT: string = claude.name;

const BY_NAME = new Map(AGENTS.map((agent) => [agent.name, agent]));

export function agentNamed(name: string): Agent | undefined {
  return BY_NAME.get(name);
}

export function labelOf(name: string): string {
  return BY_NAME.get(name)?.label ?? (name === "custom" ? "Agent" : name);
}
