// What Beckon adds to each tool call of the real Claude Code and Codex: a headless run of 40 calls
// in a home with Beckon installed and running, against one in a home with neither.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { codex } from "../../src/agents/codex/agent.ts";
import { trustRecordOf } from "../../src/agents/codex/trust.ts";
import type { HealthReport } from "../../src/http/service.ts";
import { entriesIn } from "../../src/setup/plan.ts";
import { selfCommand } from "../../src/system/self.ts";
import { type Figure, Home, quantile } from "./harness.ts";
import { type ScriptedModel, serveModel } from "./scripted-model.ts";

const CALLS = 40;
const PAIRS = 7;
const CURLS = 50;
const RUN_LIMIT_MS = 180_000;
const KEY = "made-up-key-for-the-scripted-model";

interface Subject {
  agent: string;
  label: string;
  command: string[];
  /** A home in which the agent talks to the model at `url` and to nothing else. */
  newHome(url: string): Home;
  /** What a user does after `beckon install`. */
  afterInstall?(home: Home): void;
}

const SUBJECTS: Subject[] = [
  {
    agent: "claude",
    label: "Claude Code",
    command: ["claude", "--permission-mode=default", "--allowedTools=Bash(true)", "-p", "go"],
    newHome: (url) =>
      new Home({
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      }),
  },
  {
    agent: "codex",
    label: "Codex",
    command: ["codex", "exec", "--skip-git-repo-check", "--model", "gpt-5.5", "go"],
    newHome(url) {
      const home = new Home({ SCRIPTED_KEY: KEY });
      home.write(".codex/config.toml", codexConfig(url));
      return home;
    },
    afterInstall(home) {
      const config = join(home.path, ".codex/config.toml");
      const file = join(home.path, ".codex/hooks.json");
      const records = entriesIn(codex.setup, readFileSync(file), "linux").map((hook) => {
        const { key, hash } = trustRecordOf(file, hook);
        return `[hooks.state."${key}"]\ntrusted_hash = "sha256:${hash}"\n`;
      });
      home.write(".codex/config.toml", readFileSync(config, "utf8") + records.join(""));
    },
  },
];

export async function calls(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const subject of SUBJECTS) {
    if (!Bun.which(subject.agent)) {
      console.error(`Skipped the tool calls of ${subject.label}: ${subject.agent} is not on PATH.`);
      continue;
    }
    const model = serveModel(CALLS);
    figures.push(await measure(subject, model).finally(model.stop));
  }
  return figures;
}

async function measure(subject: Subject, model: ScriptedModel): Promise<Figure> {
  const [bare, watched] = [subject.newHome(model.url), subject.newHome(model.url)];
  watched.time([...selfCommand(), "install", subject.agent, "--yes", "--no-login"]);
  subject.afterInstall?.(watched);
  await watched.start("--no-tray");

  const added: number[] = [];
  // The first pair only fills the agent's caches. The order alternates, so that a drift hits both.
  for (let pair = 0; pair <= PAIRS; pair++) {
    const times = new Map<Home, number>();
    for (const home of pair % 2 ? [bare, watched] : [watched, bare])
      times.set(home, await timeRun(subject, home, model));
    if (pair > 0) added.push(((times.get(watched) ?? 0) - (times.get(bare) ?? 0)) / CALLS);
  }
  await expectHooksRan(subject, watched);
  return {
    name: `Time added to each tool call of ${subject.label}, against a bare curl`,
    unit: "ms",
    value: quantile(added, 0.5),
    baseline: bareCurlMs(watched),
    most: 1,
  };
}

async function timeRun(
  { label, command }: Subject,
  home: Home,
  model: ScriptedModel,
): Promise<number> {
  const began = performance.now();
  const child = Bun.spawn(command, {
    env: home.env,
    cwd: home.path,
    stdio: ["ignore", "ignore", "ignore"],
    timeout: RUN_LIMIT_MS,
  });
  const code = await child.exited;
  const tookMs = performance.now() - began;
  const count = model.takeCount();
  if (code !== 0 || count !== CALLS)
    throw new Error(`${label} exited with ${code} after ${count} of ${CALLS} calls`);
  return tookMs;
}

/** Hooks that never ran would cost nothing too. */
async function expectHooksRan({ agent, label }: Subject, home: Home): Promise<void> {
  const { agents } = (await (await home.request("/v1/health")).json()) as HealthReport;
  if (!agents[agent]?.lastHookAt) throw new Error(`${label} ran none of Beckon's hooks`);
}

function bareCurlMs(home: Home): number {
  const { url, token } = home.endpoint;
  const route = `${url}/hooks/claude/NoSuchEvent`;
  const curl = `curl -s -H 'authorization: Bearer ${token}' --data-binary @- ${route}`;
  const times = Array.from({ length: CURLS }, () => home.time(["sh", "-c", curl], "{}"));
  return quantile(times, 0.5);
}

function codexConfig(url: string): string {
  return `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
`;
}
