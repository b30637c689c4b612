import type { Terminal } from "../layers.ts";
import { scripted } from "./applescript.ts";

export const iterm2: Terminal = scripted(
  {
    name: "iTerm2",
    process: /^(iTerm2$|iTermServer)/,
    app: /^com\.googlecode\.iterm2$/,
    claims: (env) => env.TERM_PROGRAM === "iTerm.app",
  },
  {
    bundle: "com.googlecode.iterm2",
    list: `set keyed to ""
try
  set keyed to id of current session of current window
end try
repeat with w in windows
  repeat with t in tabs of w
    repeat with s in sessions of t
      my row(id of s, tty of s, (id of s) is keyed, name of s)
    end repeat
  end repeat
end repeat`,
    // iTerm2 has its own meaning for `contents`, so no loop variable may need that word.
    select: `set windowIds to id of every window
repeat with n from 1 to count windowIds
  set windowId to item n of windowIds
  set w to window id windowId
  repeat with t in tabs of w
    repeat with s in sessions of t
      if (id of s) is wanted then
        select s
        select t
        set miniaturized of w to false
        select w
        activate
        return true
      end if
    end repeat
  end repeat
end repeat`,
  },
);
