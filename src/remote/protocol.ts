// What the two ends of a link say to each other: one JSON object a line, over ssh's stdin and
// stdout. A message of an unknown type is skipped, so a later version may add some.
import * as z from "zod/mini";
import { withoutControls } from "../sessions/words.ts";

/** Raised only for a change that the other end cannot skip. */
export const PROTOCOL = 1;

export const MAX_LINE_BYTES = 128 << 10;
/** Of one host, which thus cannot take all of Beckon's room. */
export const MAX_ROWS = 250;
/** An idle remote engine says this often that it still runs. */
export const HEARTBEAT_MS = 15_000;

const MAX_TEXT = 1024;
const MAX_ITEMS = 256;

const id = z.string().check(z.maxLength(64));
const time = z.number().check(z.gte(0), z.lte(8.64e15));

/** The client's settings that decide what the remote engine reads and sends. */
export const clientSettingsSchema = z.object({
  showText: z._default(z.boolean(), false),
  showTitles: z._default(z.boolean(), false),
  readScreen: z._default(z.boolean(), true),
  programs: z._default(z.array(z.string()), () => []),
});
export type ClientSettings = z.output<typeof clientSettingsSchema>;

/** A login that shows a pane. One through a pipe has no address. */
const login = z.object({
  /** The client's address and port, as the host sees them. */
  address: z.string(),
  port: z.int().check(z.gte(0), z.lte(65_535)),
  /** Every other login from that address shows the pane too. */
  allAlike: z.boolean(),
  /** Another login has the same address and port, as on a shared connection. */
  sharesPort: z.optional(z.boolean()),
  /** Names its terminal for `mark`. An engine of 0.1.0 gives none. */
  terminal: z.optional(id),
  /** The pid of its terminal's first process, by which an editor knows that terminal. */
  shell: z.optional(z.int()),
});
export type Login = z.output<typeof login>;

/** ssh would take a command that begins with a dash for an option, which can run a program here. */
const hostCommand = z.array(z.string()).check(z.refine(([program = ""]) => /^[\w/]/.test(program)));

const selection = z.object({
  where: z.string(),
  /** The logins that show the pane now. */
  logins: z.array(login),
  /** The command, for the host, that shows it in one more terminal. */
  attach: z.nullable(hostCommand),
});
export type Selection = z.output<typeof selection>;

const toHost = z.discriminatedUnion("type", [
  /** Asks for all rows, and from then on for each change. */
  z.object({ type: z.literal("watch"), settings: clientSettingsSchema }),
  z.object({ type: z.literal("select"), question: z.int(), id }),
  z.object({ type: z.literal("who-looks"), question: z.int(), ids: z.array(id) }),
  /** Gives a login's terminal a title for a moment, or with null puts its own back. */
  z.object({ type: z.literal("mark"), terminal: id, marker: z.nullable(id) }),
]);
export type ToHost = z.output<typeof toHost>;

const fromHost = z.discriminatedUnion("type", [
  /** `address` is the client's, as the host sees it. */
  z.object({
    type: z.literal("hello"),
    protocol: z.int(),
    version: z.string(),
    address: z.string(),
  }),
  /** The answer to `watch` is `list-begins`, a `row` for each session, and `list-ends`. */
  z.object({ type: z.literal("list-begins"), now: time }),
  z.object({ type: z.literal("list-ends") }),
  /** The row is parsed by itself, so that one that is not understood costs no other. */
  z.object({
    type: z.literal("row"),
    id,
    now: time,
    row: z.unknown(),
    text: z.optional(z.unknown()),
  }),
  z.object({ type: z.literal("gone"), id }),
  z.object({ type: z.literal("heartbeat"), now: time }),
  z.object({ type: z.literal("selected"), question: z.int(), selection }),
  /** For each id that was asked about, the logins in which its pane has the keyboard. */
  z.object({ type: z.literal("looking"), question: z.int(), logins: z.array(z.array(login)) }),
]);
export type FromHost = z.output<typeof fromHost>;

export function lineOf(message: ToHost | FromHost): string {
  return `${JSON.stringify(message)}\n`;
}

export const parseToHost = parserOf(toHost);
export const parseFromHost = parserOf(fromHost);

/** The lines of a stream. Throws at one that is too long, without having held more than that. */
export async function* linesOf(stream: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let rest = Buffer.alloc(0);
  for await (const chunk of stream) {
    rest = Buffer.concat([rest, chunk]);
    for (let end = rest.indexOf(10); end >= 0 && end <= MAX_LINE_BYTES; end = rest.indexOf(10)) {
      yield rest.toString("utf8", 0, end);
      rest = rest.subarray(end + 1);
    }
    if (rest.length > MAX_LINE_BYTES)
      throw new Error(`it sent a line of over ${MAX_LINE_BYTES >> 10} KB`);
  }
}

const typed = z.object({ type: z.string() });

function parserOf<Option extends z.ZodMiniObject<{ type: z.ZodMiniLiteral<string> }>>(
  schema: z.ZodMiniDiscriminatedUnion<readonly Option[]>,
): (line: string) => z.output<Option> | "unknown" | "garbled" {
  const types = schema.def.options.flatMap(({ shape }) => shape.type.def.values);
  return (line) => {
    try {
      const value: unknown = JSON.parse(line, bounded);
      return types.includes(typed.parse(value).type) ? schema.parse(value) : "unknown";
    } catch {
      return "garbled";
    }
  };
}

/** Cuts every text and list, and lets no control character or direction override through. */
function bounded(_key: string, value: unknown): unknown {
  if (typeof value === "string") return withoutControls(value.slice(0, MAX_TEXT));
  return Array.isArray(value) && value.length > MAX_ITEMS ? value.slice(0, MAX_ITEMS) : value;
}
