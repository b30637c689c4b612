// The icon as a StatusNotifierItem. Plasma, Xfce, Cinnamon, waybar and GNOME's AppIndicator
// extension show those.
import type { InterfaceDescriptor, MessageBus } from "dbus-native";
import { icons, sizes } from "../../icons/pixmaps.json";
import { offerToken } from "../gnome-shell/activation.ts";
import { isGnome } from "../gnome-shell/client.ts";
import { escapeMarkup, followService } from "../system/bus.ts";
import { messageOf } from "../system/errors.ts";
import type { Backend, BackendOptions } from "./backend.ts";
import { DbusMenu, MENU_PATH } from "./dbus-menu.ts";
import type { IconName } from "./face.ts";
import { PANEL_SERVICE, panelFault } from "./panel.ts";
import type { MenuCommand } from "./view.ts";

const NAME = `org.kde.StatusNotifierItem-${process.pid}-1`;
const PATH = "/StatusNotifierItem";
const RETRY_MS = 2000;
/** A panel that is only restarting is back before this. */
const FALLBACK_AFTER_MS = 3000;
const AT_POINT: [string, string, string[], string[]] = ["ii", "", ["x", "y"], []];
const ITEM: InterfaceDescriptor = {
  name: "org.kde.StatusNotifierItem",
  methods: {
    Activate: AT_POINT,
    SecondaryActivate: AT_POINT,
    ContextMenu: AT_POINT,
    Scroll: ["is", "", ["delta", "orientation"], []],
    ProvideXdgActivationToken: ["s", "", ["token"], []],
  },
  signals: { NewIcon: [""], NewToolTip: [""] },
  properties: {
    ...Object.fromEntries(
      ["Id", "Title", "Category", "Status", "IconName"].map((name) => [name, "s"]),
    ),
    IconPixmap: "a(iiay)",
    ToolTip: "(sa(iiay)ss)",
    ItemIsMenu: "b",
    Menu: "o",
  },
};

export function startDbusTray({
  face,
  menu: firstMenu,
  onCommand,
  onStatus,
  useFallback,
}: BackendOptions): Backend {
  const menu = new DbusMenu(onCommand);
  let bus: MessageBus | null = null;
  let retry: Timer | undefined;
  let fallback: Timer | undefined;
  const handlerFor = (command?: MenuCommand) => () => {
    if (command) onCommand(command);
    return null;
  };
  const item = {
    Id: "beckon",
    Title: "Beckon",
    Category: "ApplicationStatus",
    // Never "NeedsAttention": panels answer it by blinking, or by looking for another icon.
    Status: "Active",
    IconName: "",
    ItemIsMenu: false,
    Menu: MENU_PATH,
    get IconPixmap() {
      return pixmapsOf(face.icon);
    },
    get ToolTip() {
      return ["", [], face.tooltip, escapeMarkup(face.details)];
    },
    Activate: handlerFor({ kind: "open" }),
    SecondaryActivate: handlerFor({ kind: "next" }),
    ContextMenu: handlerFor(),
    Scroll: handlerFor(),
    ProvideXdgActivationToken: acceptToken,
  };

  async function register(connection: MessageBus): Promise<void> {
    try {
      connection.exportInterface(item, PATH, ITEM);
      menu.serve(connection);
      await connection.requestName(NAME, 0);
      const target = {
        destination: PANEL_SERVICE,
        path: "/StatusNotifierWatcher",
        interface: PANEL_SERVICE,
      };
      await connection.invoke({
        ...target,
        member: "RegisterStatusNotifierItem",
        signature: "s",
        body: [NAME],
      });
      if (bus === connection) onStatus({ ok: true, detail: "shown through D-Bus" });
    } catch (error) {
      if (bus !== connection) return;
      onStatus({
        ok: false,
        detail: `The panel did not take the icon: ${messageOf(error)}`,
        remedy: "Restart the panel.",
      });
      // A panel that is starting can own its name before it answers.
      clearTimeout(retry);
      retry = setTimeout(register, RETRY_MS, connection).unref();
    }
  }

  /**
   * On GNOME the fallback is Beckon's own extension. On X11 it makes an XEmbed icon, which is all
   * that older panels such as i3bar take.
   */
  function chooseFallback(hasPanel: boolean): void {
    const isX11 = process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;
    clearTimeout(fallback);
    if (hasPanel) useFallback?.(false);
    else if (isGnome()) useFallback?.(true);
    else if (isX11) fallback = setTimeout(() => useFallback?.(true), FALLBACK_AFTER_MS).unref();
  }

  menu.set(firstMenu, null);
  const stopFollowing = followService(PANEL_SERVICE, (current, running) => {
    clearTimeout(retry);
    chooseFallback(running);
    bus = running ? current : null;
    if (bus) void register(bus);
    else onStatus(panelFault(current !== null));
  });

  return {
    setFace(next) {
      const last = face;
      face = next;
      if (next.icon !== last.icon) bus?.sendSignal(PATH, ITEM.name, "NewIcon");
      if (next.tooltip !== last.tooltip || next.details !== last.details)
        bus?.sendSignal(PATH, ITEM.name, "NewToolTip");
    },
    setMenu: (next) => menu.set(next, bus),
    async stop() {
      clearTimeout(retry);
      clearTimeout(fallback);
      // The connection lives on. The panel drops the icon when its name goes.
      bus?.releaseName(NAME);
      bus = null;
      await stopFollowing();
    },
  };
}

/** Only GNOME on Wayland needs a token. On X11 an error makes AppIndicator cancel it. */
function acceptToken(value: string): null {
  if (!isGnome()) return null;
  if (!process.env.WAYLAND_DISPLAY) throw new Error("Beckon needs no token on X11");
  offerToken({ value, tookKeyboard: false });
  return null;
}

/** Unpacks an icon that scripts/icons.ts has drawn in every size. */
function pixmapsOf(icon: IconName): [width: number, height: number, argb: Uint8Array][] {
  const all = Bun.gunzipSync(Buffer.from(icons[icon], "base64"));
  let end = 0;
  return sizes.map((size) => {
    const start = end;
    end += size * size * 4;
    return [size, size, all.subarray(start, end)];
  });
}
