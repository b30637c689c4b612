// The single-file build's hooks on Windows with no Git Bash: in each shell, and under Claude Code.
import * as fs from "node:fs";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { SETUPS } from "../../src/agents/catalog.ts";
import { entriesIn } from "../../src/setup/plan.ts";
import { PROOF_KEY, proofFor } from "../setup/support.ts";
import { soon } from "./support/screen.ts";
import {
  ask,
  copyProject,
  HOME,
  onLinux,
  read,
  rows,
  STATE,
  seeWatcher,
  succeed,
  wine,
  write,
} from "./support/wine.ts";

const PROJECT = "C:\\beckon";
const BECKON = `${HOME}\\bin\\beckon-windows-x64.exe`;

const powerShell = (line) => ({ command: ["pwsh.exe", "-NoProfile", "-Command", line] });
const SHELLS = {
  PowerShell: powerShell,
  "a PowerShell pipeline": (line, input) => powerShell(`'${input}' | & { $input | ${line} }`),
  cmd: (line) => ({ command: ["cmd.exe", "/d", "/s", "/c", `"${line}"`], verbatim: true }),
  "cmd with escaped quotes": (line) => ({ command: ["cmd.exe", "/d", "/s", "/c", line] }),
};
const CASES = [
  ["codex", "PowerShell"],
  ["codex", "cmd"],
  ["gemini", "PowerShell"],
  ["copilot", "PowerShell"],
  ["grok", "PowerShell"],
  ["cursor", "a PowerShell pipeline"],
  ["droid", "cmd"],
  ["kimi", "cmd"],
  ["qwen", "cmd with escaped quotes"],
  ["antigravity", "cmd with escaped quotes"],
];
const setupOf = (name) => SETUPS.find(({ agent }) => agent === name);
const settingsOf = ({ folder, hooks }) => onLinux(`${HOME}\\${folder}\\${hooks.file}`);

/** Runs each agent's first installed hook, and checks its reply and exit code. */
async function runHooks(cases) {
  const calls = cases.map(([agent, shell]) => {
    const setup = setupOf(agent);
    const [{ command }] = entriesIn(setup, fs.readFileSync(settingsOf(setup)), "windows");
    const input = JSON.stringify({ agent, text: "Zoë" });
    return { ...SHELLS[shell](command, input), input };
  });
  write("C:\\calls.json", JSON.stringify(calls));
  await succeed(["bun.exe", `${PROJECT}\\test\\desktops\\support\\run-hooks.js`, "C:\\calls.json"]);
  expect(JSON.parse(read("C:\\calls.json"))).toEqual(
    cases.map(([agent]) => ({ status: 0, stdout: setupOf(agent).hooks.reply ?? "" })),
  );
}

function serve(fetch) {
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
  onTestFinished(() => void server.stop(true));
  return `http://127.0.0.1:${server.port}`;
}

/** The Messages API, with one answer to everything. */
function model() {
  const usage = { input_tokens: 10, output_tokens: 2 };
  const message = { id: "msg_1", role: "assistant", model: "made-up", content: [], usage };
  const events = [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Hello there." } },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage },
    { type: "message_stop" },
  ];
  const stream = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  return new Response(stream.join(""), { headers: { "content-type": "text/event-stream" } });
}

beforeAll(async () => {
  await copyProject(PROJECT);
  const build = ["bun.exe", "scripts/build.ts", "--out", `${HOME}\\bin`, "windows-x64"];
  await succeed(build, { cwd: PROJECT });
  const agents = new Set(["claude", ...CASES.map(([agent]) => agent)]);
  await succeed([BECKON, "install", ...agents, "--yes", "--no-login"]);
});

it("takes the real Claude Code's hooks", async () => {
  void wine([BECKON, "start", "--no-tray"]);
  await seeWatcher();
  onTestFinished(() => succeed([BECKON, "stop"]));
  // The limit of 5 s is for Windows. Under Wine, PowerShell alone can take longer to start.
  const settings = settingsOf(setupOf("claude"));
  fs.writeFileSync(
    settings,
    `${fs.readFileSync(settings)}`.replaceAll('"timeout": 5', '"timeout": 90'),
  );
  const env = {
    ANTHROPIC_BASE_URL: serve(model),
    ANTHROPIC_API_KEY: "made-up-key",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  const flags = ["--output-format=stream-json", "--verbose", "--include-hook-events"];
  const output = await succeed(["claude.exe", "-p", "say hello", ...flags], { env });
  const responses = output
    .split("\n")
    .filter((line) => line.includes('"hook_response"'))
    .map((line) => JSON.parse(line));
  expect(responses).toMatchObject(
    ["SessionStart", "UserPromptSubmit", "Stop"].map((hook_event) => ({
      hook_event,
      exit_code: 0,
      output: "",
    })),
  );
  const { agents } = await ask("/v1/health");
  expect(agents.claude.lastHookAt).toBeTruthy();
  await soon(async () =>
    expect(await rows()).toMatchObject([
      { agent: "claude", sessionId: responses[0].session_id, cwd: HOME },
    ]),
  );
});

it("delivers each other agent's payload from the shell that runs its hooks", async () => {
  const received = [];
  const url = serve(async (request) => {
    const proof = proofFor(request);
    if (proof) return proof;
    received.push([new URL(request.url).pathname.split("/")[2], await request.json()]);
    return new Response(null, { status: 204 });
  });
  // The hook calls only a watcher that lives, and the desktop's own process does.
  const [, pid] = /"explorer.exe","(\d+)"/.exec(await succeed(["tasklist", "/fo", "csv"]));
  write(
    `${STATE}\\endpoint.json`,
    JSON.stringify({ url, token: "made-up", pid: Number(pid), proofKey: PROOF_KEY }),
  );
  await runHooks(CASES);
  await soon(() =>
    expect(received).toEqual(CASES.map(([agent]) => [agent, { agent, text: "Zoë" }])),
  );
});

it("fails no agent once Beckon's folder is deleted", async () => {
  fs.rmSync(onLinux(STATE), { recursive: true });
  await runHooks([CASES[0], CASES[2], CASES[7], CASES[9]]);
});
