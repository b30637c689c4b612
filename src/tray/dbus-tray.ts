// The icon as a StatusNotifierItem, which Plasma, Xfce, Cinnamon, waybar and GNOME's AppIndicator extension show.
import type { InterfaceDescriptor, MessageBus } from "dbus-native";
import { icons, sizes } from "../../icons/pixmaps.json";
import { escapeMarkup, followService } from "../system/bus.ts";
import { messageOf } from "../system/errors.ts";
import type { Backend, BackendOptions } from "./backend.ts";
import { DbusMenu, MENU_PATH } from "./dbus-menu.ts";
import type { IconName } from "./face.ts";
import { hostFault, WATCHER } from "./host.ts";
import type { MenuCommand } from "./view.ts";

const NAME = `org.kde.StatusNotifierItem-${process.pid}-1`;
const PATH = "/StatusNotifierItem";
const RETRY_MS = 2000;
const AT_POINT: [string, string, string[], string[]] = ["ii", "", ["x", "y"], []];
const ITEM: InterfaceDescriptor = {
  name: "org.kde.StatusNotifierItem",
  methods: {
    Activate: AT_POINT,
    SecondaryActivate: AT_POINT,
    ContextMenu: AT_POINT,
    Scroll: ["is", "", ["delta", "orientation"], []],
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
}: BackendOptions): Backend {
  const menu = new DbusMenu(onCommand);
  let bus: MessageBus | null = null;
  let retry: Timer | undefined;
  const asks = (command?: MenuCommand) => () => {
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
    Activate: asks({ kind: "open" }),
    SecondaryActivate: asks({ kind: "next" }),
    ContextMenu: asks(),
    Scroll: asks(),
  };

  async function register(on: MessageBus): Promise<void> {
    try {
      on.exportInterface(item, PATH, ITEM);
      menu.serve(on);
      await on.requestName(NAME, 0);
      const target = { destination: WATCHER, path: "/StatusNotifierWatcher", interface: WATCHER };
      await on.invoke({
        ...target,
        member: "RegisterStatusNotifierItem",
        signature: "s",
        body: [NAME],
      });
      if (bus === on) onStatus({ ok: true, detail: "shown through D-Bus" });
    } catch (error) {
      if (bus !== on) return;
      onStatus({
        ok: false,
        detail: `The panel did not take the icon: ${messageOf(error)}`,
        remedy: "Restart the panel.",
      });
      // A panel that is starting can own its name before it answers.
      clearTimeout(retry);
      retry = setTimeout(register, RETRY_MS, on).unref();
    }
  }

  menu.set(firstMenu, null);
  const leave = followService(WATCHER, (current, running) => {
    clearTimeout(retry);
    bus = running ? current : null;
    if (bus) void register(bus);
    else onStatus(hostFault(current !== null));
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
      // The connection may live on for notifications; the panel drops the icon with its name.
      bus?.releaseName(NAME);
      bus = null;
      await leave();
    },
  };
}

/** The icons are drawn beforehand: drawing here would wake the optimising compiler, whose memory stays. */
function pixmapsOf(icon: IconName): [width: number, height: number, argb: Uint8Array][] {
  const all = Bun.gunzipSync(Buffer.from(icons[icon], "base64"));
  let end = 0;
  return sizes.map((size) => {
    const start = end;
    end += size * size * 4;
    return [size, size, all.subarray(start, end)];
  });
}
