// Any other Wayland desktop, through its portal. It may ask the user, and choose another key.
import { type MessageBus, Variant } from "dbus-native";
import { call, connect, followService, listenTo } from "../system/bus.ts";
import { Failure, messageOf } from "../system/errors.ts";
import { PURPOSE, symbolOf, type Way } from "./grab.ts";

const PORTAL = {
  name: "org.freedesktop.portal.Desktop",
  path: "/org/freedesktop/portal/desktop",
  interface: "org.freedesktop.portal.GlobalShortcuts",
};
const REGISTRY = { ...PORTAL, interface: "org.freedesktop.host.portal.Registry" };
const NAMES = { Ctrl: "CTRL", Alt: "ALT", Shift: "SHIFT", Super: "LOGO" };
const REMEDY = "Bind `beckon next` to a key in the desktop's own settings.";

interface Results {
  session_handle?: string;
  shortcuts?: [id: string, { trigger_description?: string }][];
}

export const portalKey: Way = {
  grab(key, listener) {
    const trigger = [...key.modifiers.map((each) => NAMES[each]), symbolOf(key)].join("+");
    let session: string | undefined;
    let stopListening = () => {};

    async function take(bus: MessageBus): Promise<void> {
      // An older portal has no registry and needs none, and a connection can register only once.
      await call(REGISTRY, "Register", "sa{sv}", "beckon", {}).catch(() => {});
      const options = { session_handle_token: text(newToken()) };
      session = (await request(bus, "CreateSession", "", [], options)).session_handle;
      listener.onWaiting("the desktop has not yet agreed to the key");
      const wanted = ["next", { description: text(PURPOSE), preferred_trigger: text(trigger) }];
      const bound = await request(bus, "BindShortcuts", "oa(sa{sv})s", [session, [wanted], ""]);
      const [given] = bound.shortcuts ?? [];
      if (!given) throw new Error("it bound none");
      listener.onHeld(given[1].trigger_description || key.text);
    }

    function fail(error: unknown): void {
      const cause = `The desktop's portal gave no key: ${messageOf(error)}`;
      listener.onFailure(new Failure(cause, REMEDY));
    }

    const stopFollowing = followService(PORTAL.name, (bus, running) => {
      stopListening();
      if (!bus || !running)
        return listener.onWaiting("the desktop's portal is not running", REMEDY);
      stopListening = listenTo(bus, PORTAL, {
        Activated: (pressedIn) => pressedIn === session && listener.onPress(),
      });
      take(bus).catch(fail);
    });
    // The portal starts only when a program asks for it. One that is slow is still followed.
    connect()
      .then((bus) =>
        bus.invokeDbus({ member: "StartServiceByName", signature: "su", body: [PORTAL.name, 0] }),
      )
      .catch(() => {});
    return async () => {
      stopListening();
      await stopFollowing();
      if (!session) return;
      await call(
        { ...PORTAL, path: session, interface: "org.freedesktop.portal.Session" },
        "Close",
      );
    };
  },
};

/** The portal answers with a signal, on a path that is made from the caller's name and token. */
async function request(
  bus: MessageBus,
  member: string,
  signature: string,
  body: unknown[],
  options: Record<string, Variant> = {},
): Promise<Results> {
  const token = newToken();
  const path = `${PORTAL.path}/request/${bus.name?.slice(1).replaceAll(".", "_")}/${token}`;
  const answer = Promise.withResolvers<unknown[]>();
  const stopListening = listenTo(
    bus,
    { ...PORTAL, path, interface: "org.freedesktop.portal.Request" },
    { Response: (...response) => answer.resolve(response) },
  );
  try {
    const withToken = { ...options, handle_token: text(token) };
    await call(PORTAL, member, `${signature}a{sv}`, ...body, withToken);
    const [refusal, results] = await answer.promise;
    if (refusal) throw new Error("the request was declined");
    return results as Results;
  } finally {
    stopListening();
  }
}

function text(value: string): Variant {
  return new Variant("s", value);
}

function newToken(): string {
  return `beckon_${crypto.randomUUID().replaceAll("-", "")}`;
}
