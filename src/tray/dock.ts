// The badge on the launcher of beckon.desktop, in docks that follow Unity's LauncherEntry.
import type { MessageBus } from "dbus-native";
import { followService } from "../system/bus.ts";

export interface Dock {
  setCount(count: number): void;
  stop(): Promise<void>;
}

export function startDock(): Dock {
  let bus: MessageBus | null = null;
  let count = 0;

  function send(): void {
    const body = [
      "application://beckon.desktop",
      { count: BigInt(count), "count-visible": count > 0 },
    ];
    bus?.sendSignal(
      "/com/canonical/unity/launcherentry/1",
      "com.canonical.Unity.LauncherEntry",
      "Update",
      "sa{sv}",
      body,
    );
  }

  // A dock takes this name when it starts, and has then missed every earlier count.
  const stopFollowing = followService("com.canonical.Unity", (current) => {
    bus = current;
    if (count > 0) send();
  });

  function setCount(next: number): void {
    if (next === count) return;
    count = next;
    send();
  }

  return {
    setCount,
    async stop() {
      setCount(0);
      await stopFollowing();
    },
  };
}
