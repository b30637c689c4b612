import { expect, it } from "vitest";
import { recognize } from "../../src/agents/recognize.ts";

const CURSOR = "/home/dev/.local/share/cursor-agent/versions/2026.11.2/index.js";
const GEMINI = "/lib/node_modules/@google/gemini-cli/dist/index.js";
const OMP = "/lib/node_modules/@oh-my-pi/pi-coding-agent/dist/cli.js";

function said(line, processName) {
  const found = recognize(line.split(" "), processName);
  if (!found) return "none";
  const headless = found.role === "terminal" && found.agent.program.headless?.test(found.args);
  return `${found.agent.name} ${headless ? "headless" : found.role}`;
}

it.each([
  ["kimi-code", "kimi terminal"],
  [`agent --use-system-ca ${CURSOR}`, "cursor terminal"],
  [`cursor-agent --use-system-ca ${CURSOR} -p hello`, "cursor headless"],
  [`agent --use-system-ca ${CURSOR} worker-server`, "cursor utility"],
  [`node22 --require a.js --max-old-space-size 4096 ${GEMINI}`, "gemini terminal"],
  [`deno run -A ${GEMINI}`, "gemini terminal"],
  [`bun run --bun ${OMP}`, "omp terminal"],
  ["bun /home/dev/.bun/bin/omp -p hello", "omp headless"],
  ["/nix/store/a-opencode/bin/.opencode-wrapped", "opencode terminal"],
  ["node /nix/store/a/bin/..gemini-wrapped-wrapped", "gemini terminal"],
  ["/usr/bin/droid.real exec hello", "droid headless"],
  ["/lib/ld-linux-x86-64.so.2 --library-path /lib /opt/grok", "grok terminal"],
  ["codex-x86_64-unknown-linux-musl", "codex terminal"],
  ["qwen say\thello", "qwen headless"],
  ["qwen -i say\thello", "qwen terminal"],
  ["grok --single hello", "grok headless"],
  ["grok mcp list", "grok utility"],
  ["grok agent leader", "grok utility"],
  ["droid daemon", "droid utility"],
  ["agy --bg-updater", "antigravity utility"],
  ["agy --prompt hello", "antigravity headless"],
  ["/lib/@ampcode/cli/bin/amp.exe run /tmp/plugin-runtime.ts", "amp utility"],
  ["/lib/@kilocode/cli/bin/.kilo serve", "kilo server"],
  ["crush run hello", "crush headless"],
  ["codex -a never exec go", "codex headless"],
  ["codex --yolo --model=x -c a=b e go", "codex headless"],
  ["opencode --log-level INFO run go", "opencode headless"],
  ["opencode --print-logs serve", "opencode server"],
  ["qwen -m x say\thello", "qwen headless"],
  ["codex --profile review", "codex terminal"],
  ["codex -m x -- exec", "codex terminal"],
  ["claude --agent doctor", "claude terminal"],
  ["claude --add-dir ../api config", "claude terminal"],
  ["claude --model x --mcp-config a.json mcp", "claude terminal"],
  ["gemini --include-directories src hooks", "gemini terminal"],
  ["qwen --include-directories src My\tDocs", "qwen terminal"],
  ["codex --add-dir ../api exec go", "codex headless"],
  ["node /lib/node_modules/@openai/codex/bin/codex.js", "codex terminal"],
  ["bun src/providers/claude.ts", "none"],
  ["node codex.js", "none"],
  ["node /app/node_modules/router/dist/gemini.mjs", "none"],
  ["agent", "none"],
  ["codex-linux-sandbox", "none"],
  [`vim ${GEMINI}`, "none"],
  [`node -e ${GEMINI}`, "none"],
  ["bun run test pi", "none"],
])("takes `%s` for %s", (line, expected) => expect(said(line)).toBe(expected));

it("knows a runtime under any name by the system's name for its process", () => {
  expect(said(`helper ${GEMINI}`, "MainThread")).toBe("gemini terminal");
  expect(said("gemini pi", "node")).toBe("gemini terminal");
});
