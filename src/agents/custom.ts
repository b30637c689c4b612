// `POST /hooks/custom`: any tool states its state outright.
import * as z from "zod/mini";
import { oneOf } from "../config/one-of.ts";
import { REASONS, type Reason, STATES } from "../sessions/session.ts";
import type { Fact, Surroundings } from "../sessions/signal.ts";
import { plain } from "../sessions/words.ts";
import { inAnyCase } from "../system/any-case.ts";
import { BadPayload } from "./agent.ts";

const textUpTo = (most: number) =>
  z
    .string({ error: "expected text" })
    .check(z.minLength(1, "is empty"), z.maxLength(most, `is longer than ${most} characters`));

const reportSchema = z.object({
  session: textUpTo(200),
  state: oneOf(STATES),
  reason: z.nullish(textUpTo(200)),
  agent: z.nullish(textUpTo(200)),
  name: z.nullish(textUpTo(4096)),
  cwd: z.nullish(textUpTo(4096)),
  caption: z.nullish(z.string({ error: "expected text" })),
  demo: z.optional(z.boolean({ error: "expected true or false" })),
  pid: z.nullish(
    z
      .int({ error: "expected a process id" })
      .check(z.positive("expected a process id"), z.maximum(2 ** 31 - 1)),
  ),
});
export type Report = z.output<typeof reportSchema>;

export function parseReport(payload: unknown): Report {
  const { data, error } = reportSchema.safeParse(payload);
  if (!data)
    throw new BadPayload(
      error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "),
    );
  const hasUnknownReason = data.state === "blocked" && data.reason && !knownReason(data.reason);
  if (hasUnknownReason) throw new BadPayload(`reason: expected one of ${REASONS.join(", ")}`);
  return data;
}

/** A session that was reported as `exited` starts again with its next report. */
export function factsOfReport(report: Report, exited: boolean): Fact[] {
  const surroundings: Surroundings = {};
  if (report.agent && plain(report.agent)) surroundings.alias = plain(report.agent, 40);
  if (report.demo) surroundings.demo = true;
  if (report.cwd) surroundings.cwd = report.cwd;
  if (report.name && plain(report.name)) surroundings.name = plain(report.name);
  const again = report.state === "ready" || (exited && report.state !== "exited");
  return [{ kind: "opened", again }, ...stateFacts(report), { kind: "placed", surroundings }];
}

function stateFacts({ state, reason, caption }: Report): Fact[] {
  const shown = plain(caption ?? "") || undefined;
  const working: Fact[] = [
    { kind: "answered" },
    { kind: "prompted" },
    { kind: "tool-started", id: "", caption: shown },
  ];
  const replied: Fact = { kind: "replied", asks: knownReason(reason) === "question" };
  switch (state) {
    case "working":
      return working;
    case "blocked":
      return [
        ...working,
        { kind: "asked", id: "report", reason: knownReason(reason), caption: shown },
      ];
    case "ready":
      return [];
    case "unknown":
      return [{ kind: "lost" }];
    case "exited":
      return [{ kind: "closed", leaving: true }];
    case "background":
      return [
        replied,
        { kind: "ended", outcome: "done" },
        { kind: "tasks", tasks: [{ id: "report", kind: "command" }] },
      ];
    default: {
      const cause = (state === "errored" && plain(reason ?? "", 40)) || undefined;
      return [{ kind: "tasks", tasks: [] }, replied, { kind: "ended", outcome: state, cause }];
    }
  }
}

function knownReason(reason: Report["reason"]): Reason | null {
  return inAnyCase(REASONS, reason) ?? null;
}
