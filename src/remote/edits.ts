// Makes on a host the edits that were planned here. Only a receipt of each stays on this machine.
import { posix } from "node:path";
import type { AgentSetup } from "../agents/agent-setup.ts";
import { type Change, isNeeded } from "../setup/changes.ts";
import { ownsFile, planUninstall } from "../setup/plan.ts";
import { createdFolders, forgetReceipt, originalOf, writeReceipt } from "../setup/receipts.ts";
import type { Machine } from "../setup/review.ts";
import { Failure } from "../system/errors.ts";
import { quoteSh } from "../system/quote.ts";
import { type HostDisk, holdsOurHooks } from "./host-files.ts";
import { printCommands, type Shell } from "./shell.ts";

export function remoteUninstall(
  setup: AgentSetup,
  folder: string,
  host: string,
  disk: HostDisk,
): Change {
  const file = disk.join(folder, setup.hooks?.file ?? "");
  const bytes = disk.files.get(file)?.bytes ?? null;
  // Hooks that name another folder are those of a Beckon that the host runs for itself.
  const before = holdsOurHooks(bytes) ? bytes : null;
  const after = withoutBeckon(setup, `${host}:${file}`, before);
  return { kind: "uninstall", setup, folder, file, before, after };
}

/** What `Review` needs in order to work on the host. */
export function filesOn(host: string, shell: Shell, { files }: HostDisk): Machine {
  return {
    isReadOnly: (file) => files.get(file)?.readOnly ?? false,
    async apply(change) {
      const { kind, setup, file, before, after } = change;
      const found = files.get(file);
      if (!found || !isNeeded(change)) return;
      if (before && ownsFile(setup) && !holdsOurHooks(before))
        throw new Failure("it is not Beckon's");
      const key = `${host}:${file}`;
      const created = before ? createdFolders(key) : foldersBetween(found.existing, file);
      if (kind === "install" && after)
        writeReceipt(key, { original: withoutBeckon(setup, key, before), written: after, created });
      const emptied = created.map((folder) => `rmdir ${quoteSh(folder)} 2>/dev/null || :`);
      await shell(
        [
          `file=${quoteSh(file)}`,
          `[ "$(cksum 2>/dev/null <"$file")" = ${quoteSh(found.checksum)} ] ||`,
          '  fail "another program changed it meanwhile"',
          ...(after ? [replaceScript(file, after)] : ['rm -f "$file" || exit 1', ...emptied]),
        ].join("\n"),
      );
      if (kind === "uninstall") forgetReceipt(key);
    },
  };
}

function withoutBeckon(setup: AgentSetup, key: string, bytes: Buffer | null): Buffer | null {
  if (!bytes || !holdsOurHooks(bytes)) return bytes;
  return originalOf(key, bytes, planUninstall(setup, bytes, "linux", "remote"));
}

/** The deepest first. */
function foldersBetween(existing: string, path: string): string[] {
  const folder = posix.dirname(path);
  const isMissing = folder.length > Math.max(1, existing.length);
  return isMissing ? [folder, ...foldersBetween(existing, folder)] : [];
}

/**
 * One rename where that keeps the file's mode and links. Otherwise the file is written in place:
 * it grows first, so that a full disk is met before any of it is overwritten.
 */
function replaceScript(file: string, bytes: Uint8Array): string {
  return `umask 077
mkdir -p ${quoteSh(posix.dirname(file))} || exit 1
real=$(readlink -f "$file" 2>/dev/null) || real=$file
draft=$real.$$.tmp names=1
trap 'rm -f "$draft"' EXIT
trap 'exit 1' HUP PIPE TERM
if [ -e "$real" ]; then set -- $(ls -ldL "$real"); names=$2; cp -p "$real" "$draft" || exit 1; fi
${printCommands(bytes)} >"$draft" || exit 1
if [ ! -L "$real" ] && [ "$names" = 1 ]; then mv -f "$draft" "$real"; exit; fi
cutTo() { dd if=/dev/null of="$real" bs=1 seek="$1" 2>/dev/null; }
size=$(($(wc -c <"$real")))
if [ $size -lt ${bytes.length} ] && ! tail -c +$((size + 1)) "$draft" >>"$real"; then
  cutTo $size
  exit 1
fi
cat "$draft" 1<>"$real" && cutTo ${bytes.length}`;
}
