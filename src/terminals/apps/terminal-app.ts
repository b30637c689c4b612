import type { Terminal } from "../layers.ts";
import { scripted } from "./applescript.ts";

export const terminalApp: Terminal = scripted(
  {
    name: "Terminal",
    process: /^Terminal$/,
    app: /^com\.apple\.Terminal$/,
    claims: (env) => env.TERM_PROGRAM === "Apple_Terminal",
  },
  {
    bundle: "com.apple.Terminal",
    // Its settings window has no tabs, and asking for them fails.
    list: `set keyed to ""
try
  set keyed to tty of selected tab of front window
end try
repeat with w in windows
  try
    repeat with t in tabs of w
      my row(tty of t, tty of t, (tty of t) is keyed, custom title of t)
    end repeat
  end try
end repeat`,
    select: `repeat with windowId in (get id of every window)
  try
    set w to window id (contents of windowId)
    repeat with t in tabs of w
      if (tty of t) is wanted then
        set selected of t to true
        set miniaturized of w to false
        set frontmost of w to true
        activate
        return true
      end if
    end repeat
  end try
end repeat`,
  },
);
