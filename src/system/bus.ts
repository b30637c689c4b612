// One connection to the session bus, open while anything follows a service, and made again when the bus restarts.
import type { MessageBus } from "dbus-native";

/** `bus` is null while there is no session bus, and a new object after each reconnection. */
export type Follower = (bus: MessageBus | null, running: boolean) => void;

const DAEMON = "org.freedesktop.DBus";
const CALL_LIMIT_MS = 4000;
const RETRY_MS = { first: 250, longest: 15_000 };

const followers = new Map<Follower, string>();
let connection: Promise<MessageBus | null> | undefined;
let retry: Timer | undefined;
let failures = 0;

/** Tells whether the service is running: soon, and again whenever it or the bus starts or stops. Returns how to stop. */
export function followService(name: string, follower: Follower): () => Promise<void> {
  followers.set(follower, name);
  connection ??= connect();
  void introduce(follower, name);
  return async () => {
    if (!followers.delete(follower) || followers.size > 0) return;
    const closing = connection;
    connection = undefined;
    clearTimeout(retry);
    // Last words, such as the dock's zero, are sent first.
    const stream = (await closing)?.connection.stream;
    if (!stream) return;
    stream.end(() => stream.destroy());
    await new Promise(setImmediate);
  };
}

/** Runs one task on the bus; null where there is none. */
export async function withBus<T>(task: (bus: MessageBus) => Promise<T>): Promise<T | null> {
  const leave = followService(DAEMON, () => {});
  try {
    const bus = await connection;
    return bus ? await task(bus) : null;
  } finally {
    await leave();
  }
}

/** For the bodies of tooltips and notifications. */
export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

async function introduce(follower: Follower, name: string): Promise<void> {
  const asked = connection;
  const bus = (await asked) ?? null;
  const tell = (running: boolean) => {
    if (asked === connection && followers.has(follower)) follower(bus, running);
  };
  if (!bus || name === DAEMON) return tell(bus !== null);
  const rule = `type='signal',sender='${DAEMON}',member='NameOwnerChanged',arg0='${name}'`;
  if (!bus.matchRules.has(rule)) bus.addMatch(rule);
  // A callback keeps its place among the signals; a promise could deliver this answer after a newer one.
  bus.nameHasOwner(name, (error, running) => tell(!error && running));
}

function connect(): Promise<MessageBus | null> {
  const { DBUS_SESSION_BUS_ADDRESS: given, XDG_RUNTIME_DIR: runtime } = process.env;
  const address = given || (runtime && `unix:path=${runtime}/bus`);
  if (!address) return Promise.resolve(null);

  const attempt: Promise<MessageBus | null> = open(address).catch(() => null);
  void attempt.then((bus) => {
    const lost = () => {
      if (connection !== attempt) return;
      if (bus) use(Promise.resolve(null));
      retry = setTimeout(
        () => use(connect()),
        Math.min(RETRY_MS.longest, RETRY_MS.first * 2 ** failures++),
      ).unref();
    };
    if (!bus) return lost();
    failures = 0;
    bus.connection.once("close", lost);
  });
  return attempt;
}

function use(next: Promise<MessageBus | null>): void {
  connection = next;
  for (const [follower, name] of followers) void introduce(follower, name);
}

async function open(busAddress: string): Promise<MessageBus> {
  const { sessionBus } = (await import("dbus-native")).default;
  // Passing descriptors costs a worker thread under Bun. `direct` leaves the greeting to us: the library's own throws from a timer.
  const bus = sessionBus({ busAddress, fdTransport: false, direct: true, timeout: CALL_LIMIT_MS });
  const close = () => bus.connection.stream.destroy();
  bus.connection.on("error", close).on("end", close);
  bus.signals.on(
    bus.mangle("/org/freedesktop/DBus", DAEMON, "NameOwnerChanged"),
    ([changed, , owner]: string[]) => {
      for (const [follower, name] of followers) if (name === changed) follower(bus, Boolean(owner));
    },
  );
  try {
    bus.name = await bus.invokeDbus<string>({ member: "Hello" });
    return bus;
  } catch (error) {
    close();
    throw error;
  }
}
