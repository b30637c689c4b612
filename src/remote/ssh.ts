/** The last argument of every ssh that Beckon starts, by which it tells them from the user's. */
export const OWN_MARK = "beckon-link";

// The user's config names the host and the keys. What it adds for an interactive login is turned
// off.
const OPTIONS = [
  "RemoteCommand=none",
  "PermitLocalCommand=no",
  "ForwardAgent=no",
  "ForwardX11=no",
  "ControlPersist=no",
  "ConnectTimeout=15",
  "ServerAliveInterval=10",
  "ServerAliveCountMax=3",
  // Nobody is there to type a password when the link comes back at night.
  "BatchMode=yes",
];

/**
 * A connection of its own, with no forwards. The user's shared connection could log in where the
 * watcher's cannot, and would not notice a dead link.
 */
export const ALONE: readonly string[] = ["-o", "ControlPath=none", "-o", "ClearAllForwardings=yes"];

/**
 * Starts `sh` on the host. Its script comes on stdin, so no login shell, be it fish or csh, reads a
 * word of it.
 */
export function sshCommand(
  host: string,
  config: string | undefined,
  more: readonly string[],
): string[] {
  const options = OPTIONS.flatMap((option) => ["-o", option]);
  return [
    "ssh",
    ...(config ? ["-F", config] : []),
    "-T",
    ...options,
    ...more,
    "--",
    host,
    "sh",
    "-s",
    OWN_MARK,
  ];
}
