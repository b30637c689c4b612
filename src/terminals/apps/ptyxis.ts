import { childrenOf } from "../../system/bus.ts";
import type { Terminal } from "../layers.ts";
import { activateApplication } from "./gtk-application.ts";

const NAME = "org.gnome.Ptyxis";
const PATH = "/org/gnome/Ptyxis";

/** It can select a tab by its uuid, but tells no shell that uuid. */
export const ptyxis: Terminal = {
  name: "Ptyxis",
  process: /^ptyxis(-agent)?$/,
  savesTitles: true,
  /** The window that comes is the one that was used last. */
  async raiseWithToken({ owner }, token, probe) {
    await activateApplication(NAME, PATH, token);
    const windows = await childrenOf(NAME, `${PATH}/window`);
    if (windows.length !== 1) return "nothing";
    const tabs = probe.ttys().filter((held) => held.ancestors[0] === owner?.pid);
    return tabs.length === 1 ? "pane" : "window";
  },
};
