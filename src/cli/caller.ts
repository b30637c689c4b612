import { ENV_HEADER, FORWARDED_VARIABLES, PID_HEADER } from "../http/headers.ts";

/** What a hook would tell of this terminal. */
export function callerHeaders(pid: number = process.pid): Record<string, string> {
  const forwarded = FORWARDED_VARIABLES.flatMap((name) => {
    const value = process.env[name];
    return value && !/\p{Cc}/u.test(value)
      ? [[ENV_HEADER + name, Buffer.from(value).toString("latin1")]]
      : [];
  });
  return { [PID_HEADER]: `${pid}`, ...Object.fromEntries(forwarded) };
}
