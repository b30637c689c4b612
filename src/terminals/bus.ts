import type { MessageBus } from "dbus-native";
import { Failure } from "../system/errors.ts";

/** An object on D-Bus; on the session bus unless `bus` gives another address. */
export interface BusObject {
  bus?: string;
  name: string;
  path: string;
  interface: string;
}

const NO_AUTO_START = 2;
const connections = new Map<string, Promise<MessageBus>>();

/** Calls a method of a program that already runs; it never starts one. */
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
  };
  return bus.invoke(signature ? { ...message, signature, body } : message, { timeout: 2000 });
}

export function property(object: BusObject, name: string): Promise<unknown> {
  return call(
    { ...object, interface: "org.freedesktop.DBus.Properties" },
    "Get",
    "ss",
    object.interface,
    name,
  );
}

export function systemBus(): string {
  return process.env.DBUS_SYSTEM_BUS_ADDRESS || "unix:path=/var/run/dbus/system_bus_socket";
}

/** A connection that is kept until it breaks, and that does not keep Beckon running. */
export function connect(address = sessionAddress()): Promise<MessageBus> {
  const connection = connections.get(address) ?? open(address);
  connections.set(address, connection);
  return connection;
}

function sessionAddress(): string {
  const { DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR } = process.env;
  if (DBUS_SESSION_BUS_ADDRESS || XDG_RUNTIME_DIR)
    return DBUS_SESSION_BUS_ADDRESS || `unix:path=${XDG_RUNTIME_DIR}/bus`;
  throw new Failure("There is no session bus", "Start Beckon from inside your desktop session.");
}

async function open(busAddress: string): Promise<MessageBus> {
  const { createClient } = await import("dbus-native");
  const bus = createClient({ busAddress, fdTransport: false });
  for (const event of ["error", "end"])
    bus.connection.on(event, () => connections.delete(busAddress));
  (bus.connection.stream as { unref?(): void }).unref?.();
  return bus;
}
