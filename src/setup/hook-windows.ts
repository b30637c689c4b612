import { ENV_HEADER, FORWARDED_VARIABLES, PID_HEADER } from "../http/headers.ts";
import { escapeBatch } from "../system/quote.ts";

/** hook.cmd, which hands over to hook.js. BUN_BE_BUN makes a single-file Beckon act as Bun. */
export function windowsHookCommand(runtime: string, home: string): string {
  const run = `"${escapeBatch(runtime, home)}" --no-env-file "--config=%~dp0hook.toml" "%~dp0hook.js" %1 %2 >NUL 2>&1`;
  return [
    "@echo off",
    "setlocal DisableDelayedExpansion",
    "set BUN_BE_BUN=1",
    run,
    "exit /b 0",
    "",
  ].join("\r\n");
}

/**
 * hook.js. cmd can neither check a pid nor hide the token from curl's command line, and PowerShell
 * is slow to start. So Beckon's own runtime does the work, over a bare socket that knows no proxy.
 */
export const WINDOWS_HOOK = `// Posts an agent's event to Beckon: hook AGENT [EVENT], with the payload on stdin.
// Beckon rewrites this file when it starts.
const leave = () => process.exit(0);
process.on("uncaughtException", leave);
try {
  const { url, token, pid } = await Bun.file(import.meta.dir + "/endpoint.json").json();
  const port = Number(/^http:\\/\\/127\\.0\\.0\\.1:(\\d+)$/.exec(url)[1]);
  if (!(pid > 0)) leave();
  process.kill(pid, 0);

  // Once a watcher has timed out, one call in 30 s waits for it; the others only send.
  const mark = Bun.file(import.meta.dir + "/hung");
  const hung = await mark.json().catch(() => null);
  const waits = hung?.pid !== pid || Math.abs(Date.now() - hung.at) > 30000;
  setTimeout(() => (waits ? mark.write(JSON.stringify({ pid, at: Date.now() })).finally(leave) : leave()), waits ? 1500 : 100);

  const body = await Bun.stdin.bytes();
  const head = [
    "POST /hooks/" + process.argv.slice(2, 4).map(encodeURIComponent).join("/") + " HTTP/1.1",
    "host: 127.0.0.1:" + port,
    "authorization: Bearer " + token,
    "content-type: application/json",
    "content-length: " + body.length,
    "${PID_HEADER}: " + process.ppid,
    ...${JSON.stringify(FORWARDED_VARIABLES)}
      .filter((name) => /^\\P{Cc}{1,1024}$/u.test(process.env[name] ?? ""))
      .map((name) => "${ENV_HEADER}" + name + ": " + process.env[name]),
  ];
  let unsent = Buffer.concat([Buffer.from(head.join("\\r\\n") + "\\r\\n\\r\\n"), body]);
  const send = (socket) => void (unsent = unsent.subarray(Math.max(0, socket.write(unsent))));
  await new Promise((data, error) => {
    Bun.connect({ hostname: "127.0.0.1", port, socket: { open: send, drain: send, data, error, close: error } }).catch(error);
  });
  if (hung) await mark.delete();
} catch {}
leave();
`;
