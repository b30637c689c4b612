const CHOOSES_SESSION =
  /^(--(session-id|resume|continue|from-pr|teleport)(=|$)|-[a-z]*[rc][a-z]*$)/;

/** The arguments with a new `--session-id` in front, unless they choose a session themselves. */
export function withSessionId(args: readonly string[]): { args: string[]; sessionId?: string } {
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  if (flags.some((arg) => CHOOSES_SESSION.test(arg))) return { args: [...args] };
  const sessionId = crypto.randomUUID();
  return { args: ["--session-id", sessionId, ...args], sessionId };
}
