import type { AgentLimit, Session, Snapshot } from "./session.ts";

const REQUESTS: Record<string, string> = {
  permission: "needs permission",
  question: "has a question",
  plan: "has a plan to review",
  form: "needs input",
  dialog: "needs a choice",
};

/** The verbs that captions begin with, as a request puts them. */
const VERBS = new Map([
  ["running", "run"],
  ["editing", "edit"],
  ["reading", "read"],
  ["using", "use"],
  ["browsing", "browse"],
  ["searching", "search"],
]);
/** A script's name is an argument, and no argument is kept. */
const SOME_SCRIPT = /^running (npm|pnpm|yarn|bun) run$/;

/** The state as the rest of a sentence that begins with the agent's name. */
export function formatState(
  session: Pick<Session, "state" | "reason"> & Partial<Pick<Session, "unread">>,
): string {
  const { state, reason } = session;
  if (state === "background" && session.unread && !reason) return "finished, a command still runs";
  switch (state) {
    case "blocked":
      return REQUESTS[reason ?? ""] ?? "needs you";
    case "errored":
      if (reason === "rate_limit") return "hit a rate limit";
      return reason ? `failed (${reason.replaceAll("_", " ")})` : "failed";
    case "done":
      return reason === "question" ? "asks a question" : "finished";
    case "background":
      return reason === "question" ? "asks a question" : "busy in the background";
    case "interrupted":
      return reason === "suspended" ? reason : state;
    case "unknown":
      return "not reporting";
    default:
      return state;
  }
}

export function formatAttention(count: number): string {
  return count === 1 ? "1 agent needs attention" : `${count || "No"} agents need attention`;
}

/** "The link to devbox is down". */
export function formatLinksDown(hosts: readonly string[]): string {
  const names = new Intl.ListFormat("en").format(hosts);
  return hosts.length === 1 ? `The link to ${names} is down` : `The links to ${names} are down`;
}

/** While a host is out of sight, this never says that no agent needs attention. */
export function formatTooltip({ attention, hostsDown }: Snapshot): string {
  return withLinksDown(formatAttention(attention), attention === 0, hostsDown);
}

/** "2 need you · 5 finished". */
export function formatHeader(snapshot: Snapshot): string {
  const { attention, unread, hostsDown } = snapshot;
  if (!unread) return formatTooltip(snapshot);
  const needYou = attention > 0 ? `${attention} ${attention === 1 ? "needs" : "need"} you · ` : "";
  return withLinksDown(`${needYou}${unread} finished`, false, hostsDown);
}

function withLinksDown(text: string, isAllClear: boolean, hosts: readonly string[]): string {
  if (hosts.length === 0) return text;
  return isAllClear ? formatLinksDown(hosts) : `${text} · ${formatLinksDown(hosts)}`;
}

/** The API's "wants to run git push", for a block that asks leave to do what its caption says. */
export function formatRequest({
  state,
  reason,
  caption,
}: Pick<Session, "state" | "reason" | "caption">): string | null {
  const asksLeave = state === "blocked" && (reason === "permission" || reason === null);
  const [doing = "", ...what] = caption?.split(" ") ?? [];
  const verb = VERBS.get(doing);
  return asksLeave && verb ? ["wants to", verb, ...what].join(" ") : null;
}

/** "allow git push?", or else what it is doing. The tool that puts a question says nothing. */
export function formatActivity({ state, request, caption }: Session): string | null {
  if (!caption) return null;
  if (request) return `allow ${spoken(caption).replace(/^running /, "")}?`;
  const namesTool = VERBS.has(caption.split(" ")[0] ?? "");
  return state === "blocked" && namesTool ? null : spoken(caption);
}

function spoken(caption: string): string {
  const runner = SOME_SCRIPT.exec(caption)?.[1];
  return runner ? `running ${runner === "npm" ? "an" : "a"} ${runner} script` : caption;
}

/** "can go on in 2h 5m", for a session that a rate limit has stopped. */
export function formatReset({ resetsAt }: Session, now: number): string | null {
  if (!resetsAt) return null;
  return Date.parse(resetsAt) > now ? `can go on in ${minutesUntil(resetsAt, now)}` : "can go on";
}

/** "AGENT: 37% of 5h used, resets in 2h 5m". */
export function formatLimit(limit: AgentLimit, now: number): string {
  const { agentLabel, account, usedPercent, windowMinutes, resetsAt } = limit;
  const window = windowMinutes ? ` of ${formatSpan(windowMinutes * 60_000)}` : "";
  const reset = resetsAt ? `, resets in ${minutesUntil(resetsAt, now)}` : "";
  const whose = account ? `${agentLabel} (${plain(account)})` : agentLabel;
  return `${whose}: ${Math.round(usedPercent)}%${window} used${reset}`;
}

/** The time that is left, rounded up to a minute. */
export function minutesUntil(time: string, now: number): string {
  return formatSpan(Math.max(1, Math.ceil((Date.parse(time) - now) / 60_000)) * 60_000);
}

/** Its name. One that is only a worktree's folder has the repository in front: "shop/cart". */
export function displayName({ name, project, worktree }: Session): string {
  if (name !== worktree) return name;
  // A worktree beside its repository is often named after it, as in "shop-cart".
  const own = name.startsWith(project) ? name.slice(project.length).match(/^[-_.](.+)/)?.[1] : null;
  return `${project}/${own ?? name}`;
}

/**
 * "214 shop (main)", with "@host" behind the name of a remote session. With `most`, each foreign
 * part is cut, so that a long one hides no other.
 */
export function formatPlace(session: Session, most?: { name: number; other: number }): string {
  const { number, host, branch, where } = session;
  const name = displayName(session);
  const cut = (part: string): string => (most ? plain(part, most.other) : part);
  return [
    `${String(number).padStart(3, "0")} ${most ? plain(name, most.name) : name}`,
    host && `@${cut(host)}`,
    branch && !repeatsWorktree(session) && ` (${cut(branch)})`,
    where && ` in ${cut(where)}`,
  ]
    .filter(Boolean)
    .join("");
}

/** Tools name a worktree's folder and its branch alike, as in "cart" and "worktree-cart". */
function repeatsWorktree(session: Session): boolean {
  const { name, project, worktree, branch } = session;
  if (name !== worktree || !branch) return false;
  const own = displayName(session).slice(project.length + 1);
  return [name, own].some((each) => `-${branch.replaceAll("/", "-")}`.endsWith(`-${each}`));
}

/** A length of time in its largest whole units: 40s, 4m, 2h 5m, 1d 23h. */
export function formatSpan(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return `${seconds}s`;
  if (hours < 1) return `${minutes}m`;
  if (hours < 24) return minutes % 60 ? `${hours}h ${minutes % 60}m` : `${hours}h`;
  const days = Math.floor(hours / 24);
  return hours % 24 ? `${days}d ${hours % 24}h` : `${days}d`;
}

/** Foreign text as one short line, free of control characters and direction overrides. */
export function plain(text: string, most = 80): string {
  const line = withoutControls(text.slice(0, most * 8)).trim();
  if (line.length <= most) return line;
  const letters = [...line];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : line;
}

/** The text with a space for each run of control characters and direction overrides. */
export function withoutControls(text: string): string {
  return text.toWellFormed().replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, " ");
}
