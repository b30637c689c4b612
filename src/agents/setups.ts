import type { AgentSetup } from "./agent-setup.ts";
import { ampSetup } from "./amp/setup.ts";
import { antigravitySetup } from "./antigravity/setup.ts";
import { claudeSetup } from "./claude/setup.ts";
import { codexSetup } from "./codex/setup.ts";
import { copilotSetup } from "./copilot/setup.ts";
import { cursorSetup } from "./cursor/setup.ts";
import { droidSetup } from "./droid/setup.ts";
import { fxSetup } from "./fx/setup.ts";
import { geminiSetup } from "./gemini/setup.ts";
import { grokSetup } from "./grok/setup.ts";
import { kimiSetup } from "./kimi/setup.ts";
import { opencodeSetup } from "./opencode/setup.ts";
import { piSetup } from "./pi/setup.ts";
import { qwenSetup } from "./qwen/setup.ts";

export const SETUPS: readonly AgentSetup[] = [
  claudeSetup,
  codexSetup,
  geminiSetup,
  copilotSetup,
  opencodeSetup,
  piSetup,
  antigravitySetup,
  cursorSetup,
  ampSetup,
  grokSetup,
  droidSetup,
  qwenSetup,
  kimiSetup,
  fxSetup,
];
