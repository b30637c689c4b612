import type { Terminal } from "../layers.ts";
import { scripted } from "./applescript.ts";

export const ghostty: Terminal = scripted(
  {
    name: "Ghostty",
    process: /^\.?ghostty(-wrappe.*)?$/,
    app: /^com\.mitchellh\.ghostty$/,
    claims: (env) => env.TERM_PROGRAM === "ghostty",
  },
  {
    bundle: "com.mitchellh.ghostty",
    // Version 1.3 has no `tty`, and tells a pane's folder in its place.
    list: `set keyed to ""
try
  set keyed to id of focused terminal of selected tab of front window
end try
repeat with s in terminals
  set spot to working directory of s
  try
    set spot to tty of s
  end try
  my row(id of s, spot, (id of s) is keyed, name of s)
end repeat`,
    select: `repeat with s in terminals
  if (id of s) is wanted then
    focus s
    activate
    return true
  end if
end repeat`,
    remedy:
      "Ghostty tells its panes apart only on macOS, from version 1.3, if Beckon may control it. " +
      "Otherwise use tmux in it.",
  },
);
