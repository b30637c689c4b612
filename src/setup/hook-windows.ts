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
  const { url, token, pid, proofKey } = await Bun.file(import.meta.dir + "/endpoint.json").json();
  const port = Number(/^http:\\/\\/127\\.0\\.0\\.1:(\\d+)$/.exec(url)[1]);
  if (!(pid > 0)) leave();
  process.kill(pid, 0);

  // Once a watcher has timed out, one call in 30 s waits for it; the others give it 100 ms.
  const mark = Bun.file(import.meta.dir + "/hung");
  const hung = await mark.json().catch(() => null);
  const waits = hung?.pid !== pid || Math.abs(Date.now() - hung.at) > 30000;
  setTimeout(() => (waits ? mark.write(JSON.stringify({ pid, at: Date.now() })).finally(leave) : leave()), 1500);
  const impatience = waits ? undefined : setTimeout(leave, 100);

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
  const request = (lines) => Buffer.from(lines.join("\\r\\n") + "\\r\\n\\r\\n");
  let unsent = Buffer.alloc(0);
  let answer = "";
  let answered;
  const send = (socket) => void (unsent = unsent.subarray(Math.max(0, socket.write(unsent))));
  const data = (_, bytes) => (answer += bytes).includes("\\r\\n\\r\\n") && answered(answer);
  const socket = await Bun.connect({ hostname: "127.0.0.1", port, socket: { drain: send, data, error: leave, close: leave } });
  const exchange = (bytes) => new Promise((resolve) => {
    [unsent, answer, answered] = [bytes, "", resolve];
    send(socket);
  });

  // After a crash, the pid and the port can be another program's, which cannot sign the nonce.
  const nonce = crypto.randomUUID();
  const proof = new Bun.CryptoHasher("sha256", proofKey).update(nonce).digest("hex");
  const signed = await exchange(request(["GET /proof/" + nonce + " HTTP/1.1", "host: 127.0.0.1:" + port]));
  if (!proofKey || !signed.includes(proof)) leave();
  clearTimeout(impatience);
  await exchange(Buffer.concat([request(head), body]));
  if (hung) await mark.delete();
} catch {}
leave();
`;
