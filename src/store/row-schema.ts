// A missing field takes its default, so that a row written by another release still opens. A field
// that is not named here is kept as it is.
import * as z from "zod/mini";
import type { End, Evidence, Request } from "../sessions/evidence.ts";
import type { Conversation, Row } from "../sessions/row.ts";
import { REASONS, STATES } from "../sessions/session.ts";
import { type Details, ENDINGS, OUTCOMES, SOURCES, type Surroundings } from "../sessions/signal.ts";

/** The last millisecond that a Date can hold. */
const LAST_DATE = 8.64e15;

/** Rows also come from hosts, which are not trusted, so no field that is read may go unchecked. */
type EveryField<T> = Record<keyof T, z.ZodMiniType>;

const time = z.number().check(z.gte(0), z.lte(LAST_DATE));
const text = z.optional(z.string());
const flag = z.optional(z.boolean());
const orNull = <T extends z.ZodMiniType>(schema: T) => z._default(z.nullable(schema), null);
const listOf = <T extends z.ZodMiniType>(schema: T) => z._default(z.array(schema), () => []);
const timeOrNever = z._default(time, 0);
const flagOrOff = z._default(z.boolean(), false);

const processId = z.object({ pid: z.int(), start: z.string() });
const stamp = { at: time, source: z.enum(SOURCES) };

const end = z.looseObject({
  ...stamp,
  outcome: z.enum(OUTCOMES),
  cause: text,
  resetsAt: z.optional(time),
  certainty: z.optional(z.enum(["tentative", "inferred"])),
} satisfies EveryField<End>);

const request = z.looseObject({
  ...stamp,
  id: z.string(),
  reason: orNull(z.enum(REASONS)),
  actor: text,
  caption: text,
  paired: flag,
  outlivesTurn: flag,
  echo: flag,
} satisfies EveryField<Request>);

const reading = z.union([
  z.looseObject({ ...stamp, is: z.enum(["busy", "background"]) }),
  z.looseObject({ ...stamp, is: z.literal("idle"), untold: z.enum(["done", "interrupted"]) }),
  z.looseObject({ ...stamp, is: z.literal("waiting"), reason: z.enum(REASONS) }),
]);

const evidence = z.looseObject({
  openedAt: timeOrNever,
  closed: orNull(z.looseObject({ ...stamp, leaving: flagOrOff })),
  promptedAt: orNull(time),
  work: orNull(z.looseObject(stamp)),
  end: orNull(end),
  earlierEnd: orNull(end),
  reply: orNull(z.object({ at: time, asks: flagOrOff, ending: z.optional(z.enum(ENDINGS)) })),
  requests: listOf(request),
  answeredAt: timeOrNever,
  tools: listOf(z.looseObject({ id: z.string(), caption: text })),
  tasks: listOf(z.looseObject({ id: z.string(), kind: z.enum(["subagent", "command"]) })),
  tasksAt: timeOrNever,
  reading: orNull(reading),
  reportedAt: orNull(time),
  heardAt: timeOrNever,
  lookedAt: timeOrNever,
  silentAt: orNull(time),
  lost: flagOrOff,
}) satisfies z.ZodMiniType<Evidence>;

const limit = z.looseObject({
  usedPercent: z.number(),
  windowMinutes: orNull(z.number()),
  resetsAt: orNull(time),
});

const details = z.looseObject({
  limits: z.optional(z.array(limit)),
  contextPercent: z.nullish(z.number()),
  costUsd: z.optional(z.number()),
  queued: z.optional(z.number()),
  transcript: text,
  profile: text,
  server: z.nullish(processId),
} satisfies EveryField<Details>);

const conversation = z.looseObject({
  id: orNull(z.string()),
  evidence: z.prefault(evidence, {}),
  details: z.prefault(details, {}),
  edited: listOf(z.string()),
} satisfies EveryField<Conversation>);

const terminal = z.looseObject({
  tty: orNull(z.string()),
  leader: orNull(processId),
  env: z.prefault(z.record(z.string(), z.string()), {}),
});

const surroundings = z.looseObject({
  cwd: text,
  name: text,
  typedName: z.nullish(z.string()),
  windowName: z.nullish(z.string()),
  pane: z.nullish(z.string()),
  project: z.nullish(z.string()),
  worktree: z.nullish(z.string()),
  reopen: z.nullish(z.object({ command: z.array(z.string()), startsAgent: flagOrOff })),
  alias: text,
  headless: flag,
  demo: flag,
  terminal: z.optional(terminal),
  parent: z.optional(processId),
  viewer: z.nullish(processId),
  branch: z.nullish(z.string()),
  changes: z.nullish(z.number()),
} satisfies EveryField<Surroundings>);

const shown = z.looseObject({
  state: z._default(z.enum(STATES), "unknown"),
  reason: orNull(z.string()),
  since: timeOrNever,
  inferred: flagOrOff,
  tracked: flagOrOff,
  confirmed: flagOrOff,
  finished: z.optional(z.boolean()),
  request: text,
  rule: z._default(z.string(), ""),
  conversation: orNull(z.string()),
});

const screen = z.looseObject({
  state: z.enum(["blocked", "working", "done", "ready"]),
  reason: z.optional(z.enum(REASONS)),
  rule: z.string(),
  at: time,
  dismissed: flag,
});

const marks = z.looseObject({
  name: text,
  muted: flag,
  pin: z.optional(z.number()),
  seenAt: z.optional(time),
  attended: flag,
  onlyVisited: flag,
  keptUnread: flag,
  oldFinish: flag,
  putOffAt: z.optional(time),
  snoozedBlock: flag,
  snoozedUntil: z.optional(time),
  snoozeEndedAt: z.optional(time),
});

const storedRow = z.looseObject({
  id: z.string(),
  number: z.int(),
  agent: z.string(),
  host: orNull(z.string()),
  far: z.optional(z.object({ id: z.string(), state: z.enum(STATES), since: time })),
  process: orNull(processId),
  placedFor: z.optional(z.int()),
  detached: flag,
  screen: z.optional(screen),
  surroundings: z.prefault(surroundings, {}),
  conversations: listOf(conversation),
  foundAt: timeOrNever,
  leftAt: z.optional(time),
  suspendedAt: z.optional(time),
  death: z.optional(z.looseObject({ at: time, terminalExists: flagOrOff, mayHaveQuit: flag })),
  shown: z.prefault(shown, {}),
  marks: z.prefault(marks, {}),
} satisfies EveryField<Row>);

export const rowSchema: z.ZodMiniType<Row> = z.pipe(storedRow, z.transform(withFinished));

/** The first format did not say whether a state is a finish, and kept none as unread. */
function withFinished(row: z.output<typeof storedRow>): Row {
  const { state, finished = state === "done" || state === "background" } = row.shown;
  const isOldFinish = finished && row.shown.finished === undefined;
  const marks = isOldFinish ? { ...row.marks, oldFinish: true } : row.marks;
  return { ...row, shown: { ...row.shown, finished }, marks };
}
