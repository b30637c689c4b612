import { call } from "../../system/bus.ts";
import type { Terminal } from "../layers.ts";

const ACTIONS = {
  name: "com.gexperts.Tilix",
  path: "/com/gexperts/Tilix",
  interface: "org.gtk.Actions",
};

/** Its sessions are no tabs that AT-SPI could select. */
export const tilix: Terminal = {
  name: "Tilix",
  process: /^tilix$/,
  savesTitles: true,
  async find({ env: { TILIX_ID: id } }) {
    if (!id) return null;
    const activate = () => call(ACTIONS, "Activate", "sava{sv}", "activate-terminal", [id], {});
    return { title: null, focused: null, select: () => activate().then(() => true) };
  },
};
