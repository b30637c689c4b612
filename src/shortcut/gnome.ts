// Under Wayland only the Shell can take a key, so Beckon's extension does.
import { callExtension, extensionRemedy } from "../gnome-shell/client.ts";
import { EXTENSION } from "../gnome-shell/protocol.ts";
import { followService, listenTo } from "../system/bus.ts";
import { Failure, messageOf } from "../system/errors.ts";
import { symbolOf, Taken, type Way } from "./grab.ts";

const RETRY_MS = 5000;

export const gnomeKey: Way = {
  grab(key, listener) {
    const accelerator = `${key.modifiers.map((each) => `<${each}>`).join("")}${symbolOf(key)}`;
    let stopListening: (() => void) | undefined;
    let retry: Timer | undefined;

    function take(): void {
      callExtension("GrabKey", accelerator).then(
        (isGiven) => (isGiven === "true" ? listener.onHeld() : listener.onFailure(new Taken(key))),
        onRefused,
      );
    }

    function onRefused(error: unknown): void {
      if (!stopListening) return;
      const cause = `Beckon's GNOME extension did not take the key: ${messageOf(error)}`;
      listener.onFailure(new Failure(cause, "Run `beckon install`, then log out and in again."));
      // A Shell that is busy, as at login, answers late. An older extension never will.
      const isOld = (error as { dbusName?: string }).dbusName?.endsWith(".UnknownMethod");
      if (!isOld) retry = setTimeout(take, RETRY_MS).unref();
    }

    function disconnect(): void {
      clearTimeout(retry);
      stopListening?.();
      stopListening = undefined;
    }

    // The Shell stops every extension while the screen is locked.
    const stopFollowing = followService(EXTENSION.name, (bus, running) => {
      disconnect();
      if (!bus || !running)
        return listener.onWaiting("it needs Beckon's GNOME extension", extensionRemedy());
      stopListening = listenTo(bus, EXTENSION, { Pressed: listener.onPress });
      take();
    });
    return async () => {
      disconnect();
      await stopFollowing();
      await callExtension("UngrabKey");
    };
  },
};
