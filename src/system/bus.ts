// D-Bus: one connection to each bus, opened at its first use and kept until it breaks.

import type { MessageBus } from "dbus-native";
import { Backoff, doubling } from "./backoff.ts";
import { Failure } from "./errors.ts";

/** An object on D-Bus. It is on the session bus unless `bus` gives another address. */
export interface BusObject {
  bus?: string;
  name: string;
  path: string;
  interface: string;
}

/** `bus` is null while there is no session bus, and a new object after each reconnection. */
export type ServiceListener = (bus: MessageBus | null, running: boolean) => void;

interface Subscription {
  service: string;
  listener: ServiceListener;
  /** The connection that the listener was last told about. */
  bus?: MessageBus | null;
}

const DAEMON = "org.freedesktop.DBus";
const NO_AUTO_START = 2;
/** For every call but those of `call`. Such a call may have to start the service first. */
const DEFAULT_LIMIT_MS = 4000;
const CALL_LIMIT_MS = 2000;

const connections = new Map<string, Promise<MessageBus>>();
const subscriptions = new Set<Subscription>();
let retry: Timer | undefined;
const backoff = new Backoff(doubling(250, 15_000), 0);

/** Calls a method of a program that already runs. It never starts one. */
export async function call(
  object: BusObject,
  member: string,
  signature?: string,
  ...body: unknown[]
): Promise<unknown> {
  const bus = await connect(object.bus);
  const message = {
    destination: object.name,
    path: object.path,
    interface: object.interface,
    member,
    flags: NO_AUTO_START,
    ...(signature && { signature, body }),
  };
  return bus.invoke(message, { timeout: CALL_LIMIT_MS });
}

export function property(object: BusObject, name: string): Promise<unknown> {
  const properties = { ...object, interface: "org.freedesktop.DBus.Properties" };
  return call(properties, "Get", "ss", object.interface, name);
}

/** The paths of the objects directly below `path`, on the session bus. */
export async function childrenOf(name: string, path: string): Promise<string[]> {
  const object = { name, path, interface: "org.freedesktop.DBus.Introspectable" };
  const xml = String(await call(object, "Introspect"));
  return [...xml.matchAll(/<node name="(\w+)"/g)].map(([, child]) => `${path}/${child}`);
}

/** Runs one task on the session bus. The result is null where there is no such bus. */
export async function withBus<T>(task: (bus: MessageBus) => Promise<T>): Promise<T | null> {
  const bus = await connect().catch(() => null);
  return bus && task(bus);
}

/**
 * Tells whether a service runs on the session bus: soon, and again whenever the service or the bus
 * starts or stops. Returns how to stop following.
 */
export function followService(service: string, listener: ServiceListener): () => Promise<void> {
  const subscription = { service, listener };
  subscriptions.add(subscription);
  connect().then(tellSubscribers, () => tellSubscribers(null));
  return async () => {
    subscriptions.delete(subscription);
    if (subscriptions.size === 0) clearTimeout(retry);
    // The caller may be about to exit, so what it has just sent gets a turn to leave.
    if (connections.size > 0) await new Promise(setImmediate);
  };
}

/** Hands each signal of an object to the handler of its name. Returns how to stop listening. */
export function listenTo(
  bus: MessageBus,
  object: BusObject,
  handlers: Record<string, (...body: unknown[]) => void>,
): () => void {
  const rule = `type='signal',sender='${object.name}',interface='${object.interface}'`;
  if (!bus.matchRules.has(rule)) bus.addMatch(rule);
  const listeners = Object.entries(handlers).map(([signal, handler]) => ({
    event: bus.mangle(object.path, object.interface, signal),
    listener: (body: unknown[] = []) => handler(...body),
  }));
  for (const { event, listener } of listeners) bus.signals.on(event, listener);
  return () => {
    for (const { event, listener } of listeners) bus.signals.off(event, listener);
  };
}

export function connect(address: string | undefined = sessionBus()): Promise<MessageBus> {
  if (!address) {
    const remedy = "Start Beckon from inside your desktop session.";
    return Promise.reject(new Failure("There is no session bus", remedy));
  }
  const known = connections.get(address);
  if (known) return known;

  const isSession = address === sessionBus();
  const onLost = () => {
    connections.delete(address);
    if (isSession) onSessionLost();
  };
  const connection = open(address);
  connections.set(address, connection);
  connection.then((bus) => {
    bus.connection.once("close", onLost);
    if (isSession) onSessionOpened(bus);
  }, onLost);
  return connection;
}

export function systemBus(): string {
  return process.env.DBUS_SYSTEM_BUS_ADDRESS || "unix:path=/var/run/dbus/system_bus_socket";
}

/** For the bodies of tooltips and notifications. */
export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function sessionBus(): string | undefined {
  const { DBUS_SESSION_BUS_ADDRESS: given, XDG_RUNTIME_DIR: runtime } = process.env;
  return given || (runtime && `unix:path=${runtime}/bus`);
}

async function open(busAddress: string): Promise<MessageBus> {
  const { createClient } = await import("dbus-native");
  const bus = createClient({
    busAddress,
    timeout: DEFAULT_LIMIT_MS,
    // Passing file descriptors costs a worker thread under Bun.
    fdTransport: false,
    // We say Hello ourselves: when the library's own greeting fails, it throws from a timer.
    direct: true,
  });
  const close = () => bus.connection.stream.destroy();
  bus.connection.on("error", close).on("end", close);
  try {
    bus.name = await bus.invokeDbus<string>({ member: "Hello" });
    return bus;
  } catch (error) {
    close();
    throw error;
  }
}

function onSessionOpened(bus: MessageBus): void {
  backoff.started();
  const ownerChanged = bus.mangle("/org/freedesktop/DBus", DAEMON, "NameOwnerChanged");
  bus.signals.on(ownerChanged, ([name, , owner]: string[]) => {
    for (const { service, listener } of subscriptions)
      if (service === name) listener(bus, Boolean(owner));
  });
  tellSubscribers(bus);
}

function onSessionLost(): void {
  tellSubscribers(null);
  clearTimeout(retry);
  if (subscriptions.size === 0) return;
  // A failure comes back here, and so leads to the next try.
  retry = setTimeout(() => connect().catch(() => {}), backoff.failed()).unref();
}

/** Tells each subscriber about the connection, unless it knows already. */
function tellSubscribers(bus: MessageBus | null): void {
  for (const subscription of subscriptions) {
    if (subscription.bus === bus) continue;
    subscription.bus = bus;
    if (bus) askWhetherRunning(subscription, bus);
    else subscription.listener(null, false);
  }
}

function askWhetherRunning(subscription: Subscription, bus: MessageBus): void {
  const { service, listener } = subscription;
  const rule = `type='signal',sender='${DAEMON}',member='NameOwnerChanged',arg0='${service}'`;
  if (!bus.matchRules.has(rule)) bus.addMatch(rule);
  // A callback keeps its place among the signals. A promise could answer after a newer signal.
  bus.nameHasOwner(service, (error, running) => {
    const stillWanted = subscriptions.has(subscription) && subscription.bus === bus;
    if (stillWanted) listener(bus, !error && running);
  });
}
