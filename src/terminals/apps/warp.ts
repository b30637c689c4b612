import type { Terminal } from "../layers.ts";
import { openLink } from "../programs.ts";

export const warp: Terminal = {
  name: "Warp",
  // On macOS its program is named for the release channel.
  process: /^(warp|warp-terminal.*|stable)$/i,
  app: /^dev\.warp\.Warp/,
  claims: (env) => env.TERM_PROGRAM === "WarpTerminal",
  remedy: "Update Warp: only a version that sets WARP_FOCUS_URL can be taken to a pane.",
  async find({ env }) {
    const address = env.WARP_FOCUS_URL ?? "";
    // Any other address could open anything, or make Warp run a command.
    if (!/^warp(preview)?:\/\/session\/[\da-f-]+$/i.test(address)) return null;
    return { title: null, focused: null, select: () => openLink(address) };
  },
};
