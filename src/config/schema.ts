import * as z from "zod/mini";
import { STATES } from "../sessions/session.ts";
import { duration } from "./duration.ts";
import { keySchema } from "./key.ts";
import { oneOf } from "./one-of.ts";
import { rulesSchema } from "./rules.ts";

const flag = (initial: boolean) =>
  z._default(z.boolean({ error: "expected true or false" }), initial);
const time = (initial: string) => z.prefault(duration, initial);
const states = z.array(oneOf(STATES), { error: "expected a list of states" });
const text = z.string({ error: "expected text in quotes" });
const address = z.url({ protocol: /^https?$/, error: "expected an http or https address" });

/** config.json. Lengths of time come out in milliseconds. */
const WEBHOOK_FORMATS = ["slack", "discord", "telegram", "lark", "pushover", "json"] as const;
export type WebhookFormat = (typeof WEBHOOK_FORMATS)[number];

export const configSchema = z.strictObject(
  {
    $schema: z.optional(text),
    count: z._default(states, ["blocked", "errored", "crashed", "interrupted"]),
    countQuestions: flag(true),
    rules: z._default(rulesSchema, []),
    announce: z._default(states, ["blocked", "errored", "crashed", "done"]),
    dedupe: time("60s"),
    snooze: time("20m"),
    reminder: time("5m"),
    finishAfter: time("1m"),
    unreadAfter: time("30s"),
    interruptedAfter: time("30s"),
    notifications: flag(true),
    finishAlerts: flag(true),
    badge: flag(true),
    dockBadge: flag(true),
    sound: flag(false),
    speech: flag(false),
    respectDoNotDisturb: flag(true),
    presence: flag(true),
    readScreen: flag(true),
    programs: z._default(
      z.array(
        text.check(z.regex(/^[^\s/\\]{1,40}$/, "expected a program's name, with no folder")),
        {
          error: "expected a list of programs' names",
        },
      ),
      [],
    ),
    shortcut: z._default(z.nullable(keySchema), null),
    tmuxMarks: flag(false),
    keepAwake: flag(false),
    showTitles: flag(false),
    showText: flag(false),
    tray: z._default(oneOf(["auto", "dbus", "systray2"]), "auto"),
    notifier: z._default(oneOf(["auto", "dbus", "node-notifier"]), "auto"),
    push: z.prefault(
      z.strictObject({
        after: time("2m"),
        finishes: flag(false),
        ntfy: z.optional(z.strictObject({ url: address, token: z.optional(text) })),
        webhook: z.optional(
          z.strictObject({
            url: address,
            headers: z.optional(z.record(text, text)),
            format: z.optional(oneOf(WEBHOOK_FORMATS)),
            secret: z.optional(text),
          }),
        ),
        command: z.optional(
          z
            .array(text, { error: "expected a list: the program, then its arguments" })
            .check(z.minLength(1)),
        ),
      }),
      {},
    ),
  },
  { error: (issue) => (issue.code === "invalid_type" ? "expected an object in { }" : undefined) },
);

export type Config = z.output<typeof configSchema>;
export const DEFAULT_CONFIG: Config = configSchema.parse({});

/** What can be turned on and off. `login` is the login item, and the rest are settings. */
export const SWITCHES = [
  "notifications",
  "finishAlerts",
  "badge",
  "sound",
  "speech",
  "login",
] as const;
export type Switch = (typeof SWITCHES)[number];
