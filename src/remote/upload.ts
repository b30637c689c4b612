import { progress } from "@clack/prompts";
import { Failure } from "../system/errors.ts";
import { quoteSh } from "../system/quote.ts";
import { start, tailOf } from "./connection.ts";
import type { SshRemote } from "./hosts.ts";
import { complaintIn, launchOf, routeOf } from "./route.ts";
import { exitCodeIn, Unreachable, whole } from "./shell.ts";

const READY = "beckon-awaits-file";
const WORTH_A_BAR_BYTES = 4 << 20;

/**
 * Copies a file into the host's `program` folder. It gets its name only if its SHA-256 is right.
 */
export async function upload(remote: SshRemote, name: string, content: Blob): Promise<void> {
  const hasher = new Bun.CryptoHasher("sha256");
  for await (const chunk of content.stream()) hasher.update(chunk);
  const child = start(launchOf(routeOf(remote)));
  const [output, complaints] = [tailOf(child.stdout), tailOf(child.stderr)];
  const showsBar = process.stdout.isTTY && content.size > WORTH_A_BAR_BYTES;
  const bar = showsBar ? progress({ max: content.size, withGuide: false }) : undefined;
  const label = `${name} (${Math.round(content.size / 2 ** 20)} MB)`;
  const send = async (): Promise<void> => {
    await child.stdin.write(whole(receiveScript(remote.ssh.folder, name, hasher.digest("hex"))));
    await child.stdin.flush();
    // sh may read ahead of its script, so the file waits until the script runs.
    await output.hears(READY);
    for await (const chunk of content.stream()) {
      await child.stdin.write(chunk);
      await child.stdin.flush();
      bar?.advance(chunk.length);
    }
    await child.stdin.end();
  };
  bar?.start(`Copying ${label}`);
  // A write fails only because the other side has given up, and its own words say why.
  send().catch(() => {});
  await child.exited;
  await Promise.race([Promise.all([output.done, complaints.done]), Bun.sleep(1000)]);
  const code = exitCodeIn(output.text());
  if (code === 0) return bar?.stop(`Copied ${label}`);
  bar?.error(`Could not copy ${label}`);
  const cause = `${name} could not be copied: ${complaintIn(complaints.text()) || "the link broke"}`;
  throw code === null ? new Unreachable(cause, "Run this again.") : new Failure(cause);
}

function receiveScript(folder: string, name: string, digest: string): string {
  return `umask 077
cd ${quoteSh(folder)} && mkdir -p program && cd program || exit 1
draft=draft.$$
trap 'rm -f "$draft"' EXIT
trap 'exit 1' HUP PIPE TERM
sum() { sha256sum || shasum -a 256 || openssl dgst -sha256; }
sum </dev/null >/dev/null 2>&1 || { echo "it has no sha256sum, shasum or openssl" >&2; exit 1; }
echo ${READY}
cat >"$draft" || exit 1
case $(sum <"$draft" 2>/dev/null) in
*${digest}*) chmod 700 "$draft" && mv -f "$draft" ${quoteSh(name)} ;;
*) echo "its checksum is wrong" >&2; exit 1 ;;
esac`;
}
