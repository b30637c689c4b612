export interface Hook {
  event: string;
  payload: object;
}

/** One turn: two tools, of which one needs permission. Four of its seven events change the state. */
const TURN = [
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "Stop",
];
const FILLER = "x".repeat(1700);
const LIMIT_MS = 900_000;

/** A Claude Code hook of about 2 KB. */
export function hookOf(session: string, event: string): Hook {
  const tool = event === "PermissionRequest" ? {} : { tool_use_id: "call" };
  const common = { session_id: session, cwd: `/nowhere/${session}`, hook_event_name: event };
  return {
    event,
    payload: {
      ...common,
      ...tool,
      tool_name: "Bash",
      tool_input: { command: "cargo test" },
      tool_response: FILLER,
    },
  };
}

/** The sessions take turns, each going through one turn after another. */
export function turns(sessions: number): (index: number) => Hook {
  const hooks = TURN.flatMap((event) =>
    Array.from({ length: sessions }, (_, session) => hookOf(`s${session}`, event)),
  );
  return (index) => hooks[index % hooks.length] as Hook;
}

/** Posts `count` hooks to a loopback port over 16 kept connections, and returns how many went in a second. */
export async function flood(
  port: number,
  token: string,
  count: number,
  hookAt: (index: number) => Hook,
): Promise<number> {
  const encoded = new WeakMap<Hook, string>();
  const encode = (hook: Hook): string => {
    const body = JSON.stringify(hook.payload);
    const head = `POST /hooks/claude/${hook.event} HTTP/1.1\r\nhost: 127.0.0.1:${port}\r\nauthorization: Bearer ${token}`;
    return `${head}\r\ncontent-type: application/json\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
  };
  const began = performance.now();
  let sent = 0;
  const lane = (): Promise<void> =>
    new Promise((resolve, reject) => {
      const next = (socket: Bun.Socket): void => {
        if (performance.now() - began > LIMIT_MS) reject(new Error("the flood took too long"));
        else if (sent >= count) resolve(void socket.end());
        else {
          const hook = hookAt(sent++);
          if (!encoded.has(hook)) encoded.set(hook, encode(hook));
          socket.write(encoded.get(hook) ?? "");
        }
      };
      const data = (socket: Bun.Socket, answer: Buffer): void =>
        answer.includes(" 204 ") ? next(socket) : reject(new Error(`${answer}`));
      Bun.connect({ hostname: "127.0.0.1", port, socket: { open: next, data } }).catch(reject);
    });
  await Promise.all(Array.from({ length: 16 }, lane));
  return count / ((performance.now() - began) / 1000);
}
