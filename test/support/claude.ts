import { join } from "node:path";

/** A made-up Claude Code in a TestWorld. With no `pid`, it is known from its hooks alone. */
export function claudeIn(
  world,
  { id = "s1", pid = null, args = [], process = {}, host = null } = {},
) {
  if (pid && !host) world.spawn(pid, ["claude", ...args], process);
  const transcript = () =>
    `.claude/projects/${world.project.replaceAll(/[^A-Za-z0-9]/g, "-")}/${claude.id}.jsonl`;
  const startedAt = world.now;
  const claude = {
    id,
    hook(event, payload = {}, env = {}) {
      const common = {
        session_id: claude.id,
        cwd: world.project,
        transcript_path: join(world.home, transcript()),
        hook_event_name: event,
      };
      world.hook("claude", event, { ...common, ...payload }, { pid, env, host });
      return claude;
    },
    line(line) {
      world.file(transcript(), { timestamp: new Date(world.now).toISOString(), ...line }, "append");
      return claude;
    },
    status(status, fields = {}) {
      const entry = {
        pid,
        sessionId: claude.id,
        cwd: world.project,
        procStart: `${pid}0`,
        startedAt,
        status,
        statusUpdatedAt: world.now,
      };
      world.file(`.claude/sessions/${pid}.json`, { ...entry, ...fields });
      return claude;
    },
    prompt: () => claude.hook("UserPromptSubmit", { prompt: "build it" }),
    block: () =>
      claude
        .hook("PreToolUse", BASH)
        .hook("PermissionRequest", { ...BASH, tool_use_id: undefined }),
    approve: () => claude.hook("PostToolUse", BASH),
    get row() {
      return world.rows.find((row) => row.sessionId === claude.id);
    },
  };
  return claude;
}

export const BASH = {
  tool_name: "Bash",
  tool_input: { command: "cargo test" },
  tool_use_id: "call-1",
};
export const said = (text, fields = {}) => ({
  type: "user",
  message: { role: "user", content: [{ type: "text", text }] },
  ...fields,
});
