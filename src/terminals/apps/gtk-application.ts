import { call } from "../../system/bus.ts";

/** Hands a click's token to a GTK application, which may then raise one of its windows. */
export function activateApplication(name: string, path: string, token: string): Promise<unknown> {
  const application = { name, path, interface: "org.freedesktop.Application" };
  const platformData = { "activation-token": token, "desktop-startup-id": token };
  return call(application, "Activate", "a{sv}", platformData);
}
