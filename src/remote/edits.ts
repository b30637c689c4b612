// Plans edits of a host's files here, with the planner of `beckon install`, and makes them there.
import { posix } from "node:path";
import { backUp, digest, readReceipt, writeReceipt } from "../setup/backups.ts";
import { type Change, isNeeded } from "../setup/changes.ts";
import { planInstall, planUninstall } from "../setup/plan.ts";
import { Failure } from "../system/errors.ts";
import { quoteSh } from "../system/quote.ts";
import type { Profile } from "./host-info.ts";
import { printCommands, type Shell } from "./shell.ts";

export function remoteInstall(
  { setup, folder, file, bytes, version, fault }: Profile,
  ownFolder: string,
  hooksOnly: boolean,
): Change {
  if (fault) throw new Failure(fault);
  const after = planInstall(setup, bytes, {
    hook: `${ownFolder}/hook`,
    platform: "linux",
    version,
    hooksOnly,
  });
  return { kind: "install", setup, folder, file, before: bytes, after };
}

export function remoteUninstall(profile: Profile, host: string): Change {
  const { setup, folder, file, bytes, fault } = profile;
  if (fault) throw new Failure(fault);
  return {
    kind: "uninstall",
    setup,
    folder,
    file,
    before: bytes,
    after: withoutBeckon(profile, host),
  };
}

/** What `Review` needs in order to work on the host. Backups stay on this machine. */
export function filesOn(host: string, shell: Shell, profiles: readonly Profile[]) {
  const profileOf = (path: string) => profiles.find(({ file }) => file === path);
  return {
    isReadOnly: (file: string): boolean => profileOf(file)?.readOnly ?? false,
    async apply(change: Change): Promise<string | null> {
      const { kind, file, before, after } = change;
      const profile = profileOf(file);
      if (!profile || !isNeeded(change)) return null;
      const backup = before && backUp(`${host}:${file}`, before, kind);
      if (kind === "install" && after) {
        writeReceipt(`${host}:${file}`, {
          original: withoutBeckon(profile, host),
          created: [],
          written: digest(after),
        });
      }
      await shell(
        [
          `file=${quoteSh(file)}`,
          `[ "$(cksum 2>/dev/null <"$file")" = ${quoteSh(profile.checksum)} ] ||`,
          '  fail "another program changed it meanwhile"',
          after ? replaceScript(file, after) : 'rm -f "$file"',
        ].join("\n"),
      );
      return backup;
    },
  };
}

function withoutBeckon({ setup, file, bytes }: Profile, host: string): Buffer | null {
  const receipt = readReceipt(`${host}:${file}`);
  return bytes && receipt?.written === digest(bytes)
    ? receipt.original
    : planUninstall(setup, bytes, "linux", "remote");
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
